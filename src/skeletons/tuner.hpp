// Finds the fastest kind of pass by trying the likely ones.
#pragma once

#include "skeletons/placement.hpp"

namespace pskel::detail {

struct Timing {
  Phase phase;
  double seconds_a_level;
};

// Every trial goes from the pass's inputs to its output, which is scratch. So no cell changes.
Timing find_fastest(Placement& placement, const Pass& trial);

// Forbids fusing if the functor is so heavy that a GPU runs it faster a level at a time. No
// estimate can see that, so the first run of each rule and size of grid times a pass.
void spare_heavy_functor(Placement& placement, std::int64_t steps, const Pass& trial);

// The same from what earlier runs found. Returns false where that is not enough to decide.
bool recall_heavy_functor(Placement& placement, std::int64_t steps);

}  // namespace pskel::detail
