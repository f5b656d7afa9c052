// How any skeleton's work begins and ends: with a device, and with a Report.
#pragma once

#include "pskel/containers/storage.hpp"
#include "pskel/skeletons/report.hpp"
#include "skeletons/room.hpp"

namespace pskel::detail {

struct Needs {
  bool has_gpu_kernels;
  Handicaps handicaps;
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
