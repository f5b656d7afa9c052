// Solvers with one number a cell, beside the code that their fields write.
#include "bench/solvers/scalars.hpp"
#include "bench/solvers/solver_case.hpp"

namespace bench {

std::vector<Case> scalar_cases() {
  return {
      solver_case<Scalar<VaryingConduction, double, 1>>("conduction", {700, 640, 600},
                                                        {420, 400, 380}),
      solver_case<Scalar<HorizontalDiffusion, double, 1>>("weather", {1500, 1400, 84},
                                                          {800, 700, 84}),
      solver_case<Scalar<BoxMean, float, 0>>("loops-27", {700, 640, 600}, {420, 400, 380}),
      solver_case<Scalar<CahnHilliard, float, 0>>("phase-field", {15000, 14000}, {8200, 8000}),
  };
}

}  // namespace bench
