// How a run is to be done.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "pskel/runtime/stream.hpp"

namespace pskel {

enum class Device {
  automatic,   ///< What PSKEL_DEVICE names; otherwise the GPU if it can be used, or else `openmp`.
  sequential,  ///< One thread, one cell at a time: the definition of the result.
  openmp,      ///< The CPU's threads.
  cuda,        ///< The current GPU.
  hybrid,      ///< The CPU and the GPU together, each on a share of the grid.
};

std::string_view to_string(Device device);

/// The device of that name. Throws a DeviceError that lists the names.
Device parse_device(std::string_view name);

struct RunOptions {
  Device device = Device::automatic;

  /// The most CPU threads to use; 0 takes OpenMP's default.
  int threads = 0;

  /// The most steps in one pass over memory; 0 lets the planner choose.
  int fused_steps = 0;

  /// The most bytes of GPU memory that the run's grids may take; 0 allows what is free. A grid that
  /// needs more visits the GPU in slabs.
  std::size_t device_memory = 0;

  /// Takes one step a pass, so that the first fault is the one reported, and looks each read up in
  /// a run-time Mask's entries. It is slow. PSKEL_CHECKED=1 does the same.
  bool checked = false;

  /// The observer is called with the grid's `step()` after every `every` steps of the run. It may
  /// read and change the grid, the fields, the Args and the functor, and returns false to stop the
  /// run.
  std::int64_t every = 0;
  std::function<bool(std::int64_t step)> observer = nullptr;

  /// A GPU run queues its work behind what this stream holds. It still returns only when done.
  StreamHandle stream = nullptr;

  /// Makes the CPU treat denormal numbers as zero during the run, since they can slow it many times
  /// over. A GPU takes them at full speed, and keeps them.
  bool flush_denormals = false;

  /// For `hybrid`: the GPU's share of the cells, from 0 to 1. If it is not set, both are timed.
  std::optional<double> gpu_share = {};
};

}  // namespace pskel
