// What a run would do.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "pskel/planning/options.hpp"

namespace pskel {

/// It describes the run's passes of the most steps. The last few steps may take shorter ones.
struct RunPlan {
  /// These are as in the Report.
  Device device = Device::sequential;
  std::string engine = {};
  int fused_steps = 0;
  int threads = 0;
  double gpu_share = 0;

  /// The cells that one CPU thread, or one block or warp of the GPU, takes at a time: an extent for
  /// each axis. And how many such tiles a pass has.
  std::vector<std::int64_t> tile = {};
  std::int64_t tiles = 0;

  /// An estimate of the updates that overlapping tiles repeat, as a fraction of the useful ones.
  double redundant_work = 0;

  /// An estimate of the bytes that go to or from memory, for each cell and step.
  double bytes_per_cell_step = 0;

  /// The reasons, a sentence each. They are for people, and their words may change.
  std::vector<std::string> why = {};
};

/// A small table, of several lines.
std::string to_string(const RunPlan& plan);
std::ostream& operator<<(std::ostream& stream, const RunPlan& plan);

}  // namespace pskel
