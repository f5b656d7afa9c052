// Puts a plan into figures and words.
#pragma once

#include "planning/planner.hpp"
#include "pskel/planning/run_plan.hpp"

namespace pskel::detail {

const char* name_of(EngineKind engine);
std::string to_string(const Schedule& schedule, const Domain& domain);

// The steps of one pass over the memory of the device that does the work.
int fused_steps_of(const Schedule& schedule, const Domain& domain);

// Starts a RunPlan with the device that was chosen.
RunPlan explain_device(const RunOptions& options, const DeviceChoice& choice);

// Adds the passes that take so many steps at a time.
void explain_passes(Planner& planner, std::int64_t steps, RunPlan& plan);

}  // namespace pskel::detail
