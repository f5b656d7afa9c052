// How a hybrid run shares its grid between the GPU and the CPU.
#pragma once

#include "planning/tuning.hpp"

namespace pskel::detail {

// What one step of the whole grid takes on each device alone.
struct StepSeconds {
  double on_gpu;
  double on_cpu;
};

// The GPU's share of the cells. It is 0 or 1 unless sharing would clearly be faster.
inline double best_gpu_share(StepSeconds seconds, std::int64_t steps, double grid_bytes) {
  const double share = seconds.on_cpu / (seconds.on_cpu + seconds.on_gpu);
  const double shared = share * seconds.on_gpu * tuning::shared_halo_factor +
                        tuning::trade_seconds_a_step +
                        2 * grid_bytes / tuning::copy_bytes_a_second / static_cast<double>(steps);
  if (shared < smaller(seconds.on_gpu, seconds.on_cpu)) return share;
  return seconds.on_gpu <= seconds.on_cpu ? 1 : 0;
}

}  // namespace pskel::detail
