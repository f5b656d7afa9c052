// Puts a plan into figures and words, for `Stencil::plan`.
#pragma once

#include "pskel/skeletons/run_plan.hpp"
#include "skeletons/placement.hpp"

namespace pskel::detail {

// Starts a RunPlan with the device that was chosen for the job.
RunPlan explain_device(const Job& job, const Report& chosen);

// Adds the passes that the placement would take for so many steps at a time.
void explain_passes(const Job& job, const Placement& placement, std::int64_t steps, RunPlan& plan);

}  // namespace pskel::detail
