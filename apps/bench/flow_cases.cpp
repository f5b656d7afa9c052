// Solvers of fluids and reactions, beside the code that their fields write.
#include "bench/solvers/flows.hpp"
#include "bench/solvers/solver_case.hpp"

namespace bench {

std::vector<Case> flow_cases() {
  return {
      solver_case<Boltzmann<3, 19>>("d3q19", {384, 320, 320}, {200, 190, 180}),
      solver_case<Boltzmann<2, 9>>("d2q9", {8000, 6000}, {4100, 3500}),
      solver_case<ShallowWater>("shallow-water", {9000, 8000}, {4700, 4500}),
      solver_case<GrayScott>("gray-scott", {14000, 12000}, {8200, 8000}),
  };
}

}  // namespace bench
