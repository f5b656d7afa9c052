// Which device any skeleton's work takes, and whether it fits the GPU.
#pragma once

#include "pskel/containers/grid.hpp"
#include "pskel/engines/kernels.hpp"
#include "pskel/planning/options.hpp"

namespace pskel::detail {

// What work needs on the GPU. The code that will allocate it does the counting.
struct GpuBytes {
  std::size_t needed = 0;
  std::size_t held = 0;  // What of that lies on the GPU already.

  void add(Grid& grid, bool with_spare = false) {
    needed += (with_spare ? 2 : 1) * grid.storage().bytes();
    held += grid.gpu_bytes(with_spare);
  }
};

// The most that the work may take, under the cap and within what is free.
std::size_t gpu_room(const RunOptions& options, GpuBytes bytes);

[[noreturn]] void refuse_for_room(const RunOptions& options, std::size_t least, std::size_t room);

struct DeviceChoice {
  Device device;
  std::string note = {};  // For the Report.
};

// What the options, or else PSKEL_DEVICE and PSKEL_CHECKED, ask for.
Device device_asked(const RunOptions& options);
bool is_checked(const RunOptions& options);

DeviceChoice choose_device(const RunOptions& options, bool has_gpu_kernels, Handicaps handicaps);

// For work that cannot go through the GPU in pieces. Unless `cuda` was named, it takes the CPU
// where the GPU has too little room.
DeviceChoice choose_one_device(const RunOptions& options, bool has_gpu_kernels, Handicaps handicaps,
                               GpuBytes bytes);

// The CPU's threads that work on that device may use.
int threads_on(Device device, const RunOptions& options);

void add_note(std::string& notes, const std::string& note);

}  // namespace pskel::detail
