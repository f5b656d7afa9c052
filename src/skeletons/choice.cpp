#include "skeletons/choice.hpp"

#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// Why this work cannot run on the GPU; empty if it can.
std::string gpu_obstacle(const Needs& needs) {
  if (gpus().empty()) return why_no_gpu();
  if (needs.has_gpu_kernels) return {};
  return "this code was not compiled as CUDA: build it with pskel_add_executable, or in a .cu file";
}

void note_handicaps(Report& report, Handicaps handicaps) {
  if (handicaps.is_wrapped_lambda) {
    add_note(report,
             "nvcc makes a lambda many times slower on the CPU: write the functor as a struct");
  }
  if (handicaps.is_unoptimised) {
    add_note(report,
             "this code was compiled without optimisation, and may be hundreds of times slower: "
             "add -O2");
  }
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
  if (report.device != Device::sequential && report.device != Device::openmp) {
    const std::string obstacle = gpu_obstacle(needs);
    if (report.device == Device::automatic) {
      report.device = obstacle.empty() ? Device::cuda : Device::openmp;
      if (!obstacle.empty()) report.note = "not on a GPU: " + obstacle;
    } else if (!obstacle.empty()) {
      throw DeviceError(text("cannot run on ", to_string(report.device), ": ", obstacle));
    }
  }
  report.gpu_share = report.device == Device::cuda ? 1 : 0;
  if (report.device != Device::cuda) note_handicaps(report, needs.handicaps);
  return report;
}

Report choose_one_device(const RunOptions& options, const Needs& needs, GpuBytes bytes) {
  Report chosen = choose_device(options, needs);
  if (chosen.device != Device::cuda && chosen.device != Device::hybrid) return chosen;
  const std::size_t room = gpu_room(options, bytes);
  if (bytes.needed <= room) return {.device = Device::cuda, .engine = "no", .gpu_share = 1};
  if (device_asked(options) == Device::cuda) refuse_for_room(options, bytes.needed, room);
  Report report{.device = Device::openmp,
                .engine = "no",
                .note = "not on a GPU: " + lack_of_room(options, bytes.needed, room)};
  note_handicaps(report, needs.handicaps);
  return report;
}

void add_note(Report& report, const std::string& note) {
  report.note += report.note.empty() ? note : "; " + note;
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
