// Struct cells of several sizes on odd extents, with nothing declared.
#include "bench/solvers/solver_case.hpp"
#include "bench/solvers/species.hpp"

namespace bench {

std::vector<Case> species_cases() {
  return {
      solver_case<Species<float, 3, 2>>("3-floats-2d", {13001, 11003}, {6101, 5003}),
      solver_case<Species<double, 7, 2>>("7-doubles-2d", {6101, 5003}, {3001, 2203}),
      solver_case<Species<double, 3, 3>>("3-doubles-3d", {501, 433, 399}, {271, 253, 229}),
      solver_case<Species<float, 7, 3>>("7-floats-3d", {433, 401, 399}, {251, 241, 223}),
      solver_case<Species<float, 5, 3, true>>("5-floats-3d-box", {501, 433, 399}, {281, 263, 251}),
  };
}

}  // namespace bench
