// What a run did.
#pragma once

#include <cstdint>
#include <iostream>
#include <limits>
#include <string>

#include "pskel/planning/options.hpp"

namespace pskel {

struct Report {
  std::int64_t steps = 0;

  /// Wall time, with the run's allocations and transfers, but not the start of CUDA or the
  /// observer.
  double seconds = 0;

  /// Cells times steps, over seconds.
  double cells_per_second = 0;

  /// Where it ran: never `automatic`.
  Device device = Device::sequential;

  /// The engine whose passes had the most steps, and how many those were.
  std::string engine = {};
  int fused_steps = 0;

  std::int64_t bytes_to_device = 0;
  std::int64_t bytes_to_host = 0;

  /// The CPU threads that it used; 0 on a GPU.
  int threads = 0;

  /// Why `automatic` passed over the GPU, or what slowed the run down; often empty.
  std::string note = {};

  /// For `run_until`: whether it met its tolerance, and the change at the last step that it
  /// checked. Where no step was checked, that is NaN.
  bool converged = false;
  double residual = std::numeric_limits<double>::quiet_NaN();

  /// The share of the cells that the GPU took, from 0 to 1.
  double gpu_share = 0;

  /// How many processes hold the grid. The rest of the Report is of this one, but for its rate.
  int ranks = 1;
};

/// One line.
std::string to_string(const Report& report);
std::ostream& operator<<(std::ostream& stream, const Report& report);

}  // namespace pskel
