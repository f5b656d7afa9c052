// How a hybrid run shares its grid between the GPU and the CPU.
#pragma once

#include "pskel/skeletons/job.hpp"

namespace pskel::detail {

// What one step of the whole grid takes on each device alone.
struct StepSeconds {
  double on_gpu;
  double on_cpu;
};

// The GPU's share of the cells. It is 0 or 1 unless sharing would clearly be faster.
double best_gpu_share(StepSeconds seconds, std::int64_t steps, double grid_bytes);

// The same, from timing a sample of the grid on both. Each rule and size of grid is timed once.
double measured_gpu_share(const Job& job, Transfers& transfers);

}  // namespace pskel::detail
