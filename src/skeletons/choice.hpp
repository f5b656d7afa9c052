// How any skeleton's work begins and ends: with a device, and with a Report.
#pragma once

#include <cstddef>

#include "pskel/containers/storage.hpp"
#include "pskel/skeletons/report.hpp"

namespace pskel::detail {

struct Needs {
  bool has_gpu_kernels;
  bool is_wrapped_lambda;
  std::size_t gpu_bytes;
};

// What the options or PSKEL_DEVICE name; `automatic` if neither does.
Device device_asked(const RunOptions& options);

// The Report of work not yet done: it has the device, and a note on it.
Report choose_device(const RunOptions& options, const Needs& needs);

Transfers transfers_for(const RunOptions& options);

// Works out the rate, and logs the Report.
void complete(Report& report, Index cells);

}  // namespace pskel::detail
