// What the probes have recorded since the first step, in this run and those that it resumes.
#pragma once

#include <vector>

#include "support/state.hpp"
#include "wave/survey.hpp"

namespace wave {

// Each probe's cell after every step.
using Traces = std::vector<std::vector<Pressure>>;

// Keeps the traces in a second file, whose name adds ".traces" to the checkpoint's.
app::State with_traces(const app::State& of_grid, Traces& traces,
                       std::function<std::int64_t()> step);

}  // namespace wave
