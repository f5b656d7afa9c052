// Wave solvers, beside the code that their fields write.
#include "bench/solvers/solver_case.hpp"
#include "bench/solvers/waves.hpp"

namespace bench {

std::vector<Case> wave_cases() {
  return {
      solver_case<Acoustic<3>>("acoustic-3d", {768, 768, 640}, {420, 400, 380}),
      solver_case<Maxwell>("maxwell", {512, 512, 400}, {300, 280, 260}),
      solver_case<Elastic>("elastic", {512, 448, 384}, {260, 240, 220}),
      solver_case<Acoustic<2>>("acoustic-2d", {14000, 12000}, {8200, 8000}),
  };
}

}  // namespace bench
