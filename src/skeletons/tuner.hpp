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

}  // namespace pskel::detail
