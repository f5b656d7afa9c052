// Finds the fastest kind of pass by trying the likely ones.
#pragma once

#include "skeletons/placement.hpp"

namespace pskel::detail {

struct Timing {
  Phase phase;
  double seconds_a_step;
};

// Every trial goes from the job's grid to a scratch one, so no cell changes.
Timing find_fastest(const Job& job, Placement& placement);

// Whether the functor is so heavy that a GPU runs it faster a step at a time than in passes like
// `fused`. No estimate can see that, so the first run of each rule and size of grid times a step.
bool is_too_heavy_to_fuse(const Job& job, Placement& placement, const Phase& fused);

}  // namespace pskel::detail
