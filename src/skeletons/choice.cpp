#include "skeletons/choice.hpp"

#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// Why this work cannot run on the GPU; empty if it can.
std::string gpu_obstacle(const RunOptions& options, const Needs& needs) {
  if (gpus().empty()) return why_no_gpu();
  if (!needs.has_gpu_kernels) {
    return "this code was not compiled as CUDA: build it with pskel_add_executable, or in a .cu "
           "file";
  }
  const std::size_t total = current_gpu().memory_bytes;
  const bool capped = options.device_memory > 0 && options.device_memory < total;
  const std::size_t limit = capped ? options.device_memory : total;
  if (needs.gpu_bytes <= limit) return {};
  return text("the run needs ", needs.gpu_bytes, " bytes on the GPU at once, but ",
              capped ? "device_memory allows " : "it has ", limit);
}

}  // namespace

Device device_asked(const RunOptions& options) {
  if (options.device != Device::automatic) return options.device;
  const std::string_view name = environment("PSKEL_DEVICE");
  try {
    return name.empty() ? Device::automatic : parse_device(name);
  } catch (const DeviceError& error) {
    throw DeviceError(text("PSKEL_DEVICE: ", error.what()));
  }
}

Report choose_device(const RunOptions& options, const Needs& needs) {
  Report report{.device = device_asked(options), .engine = "no"};
  if (report.device == Device::hybrid) {
    throw DeviceError("the hybrid device is not supported: choose openmp or cuda");
  }
  if (report.device == Device::automatic || report.device == Device::cuda) {
    const std::string obstacle = gpu_obstacle(options, needs);
    if (!obstacle.empty() && report.device == Device::cuda) {
      throw DeviceError("cannot run on cuda: " + obstacle);
    }
    report.device = obstacle.empty() ? Device::cuda : Device::openmp;
    if (!obstacle.empty()) report.note = "not on a GPU: " + obstacle;
  }
  if (needs.is_wrapped_lambda && report.device != Device::cuda) {
    report.note += report.note.empty() ? "" : "; ";
    report.note +=
        "nvcc makes a lambda many times slower on the CPU: write the functor as a struct";
  }
  return report;
}

Transfers transfers_for(const RunOptions& options) {
  return options.stream != nullptr ? Transfers{options.stream} : Transfers{};
}

void complete(Report& report, Index cells) {
  if (report.steps == 0) return;
  report.cells_per_second =
      static_cast<double>(cells) * static_cast<double>(report.steps) / report.seconds;
  log_parts(LogLevel::info, report);
}

}  // namespace pskel::detail
