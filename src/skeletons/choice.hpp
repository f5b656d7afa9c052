// How any skeleton's work begins and ends: with a device, and with a Report.
#pragma once

#include <cstddef>

#include "pskel/containers/storage.hpp"
#include "pskel/skeletons/report.hpp"

namespace pskel::detail {

// The GPU memory that a piece of work takes with all its grids there at once.
struct GpuBytes {
  std::size_t needed;
  std::size_t held;  // What of that its grids have already.
};

// The most that the work may take, under the cap and within what is free.
std::size_t gpu_room(const RunOptions& options, GpuBytes bytes);

[[noreturn]] void refuse_for_room(const RunOptions& options, std::size_t least, std::size_t room);

struct Needs {
  bool has_gpu_kernels;
  bool is_wrapped_lambda;
};

// What the options or PSKEL_DEVICE name; `automatic` if neither does.
Device device_asked(const RunOptions& options);

// The Report of work not yet done: it has the device, and a note on it.
Report choose_device(const RunOptions& options, const Needs& needs);

// For work that cannot go through the GPU in pieces. Unless `cuda` was named, it takes the CPU
// where the GPU has too little room.
Report choose_one_device(const RunOptions& options, const Needs& needs, GpuBytes bytes);

void add_note(Report& report, const std::string& note);

Transfers transfers_for(const RunOptions& options);

// Works out the rate, and logs the Report.
void complete(Report& report, Index cells);

}  // namespace pskel::detail
