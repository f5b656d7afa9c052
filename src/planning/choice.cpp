#include "planning/choice.hpp"

#include "planning/tuning.hpp"
#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// Why this work cannot run on the GPU; empty if it can.
std::string gpu_obstacle(bool has_gpu_kernels) {
  if (gpus().empty()) return why_no_gpu();
  if (has_gpu_kernels) return {};
  return "this code was not compiled as CUDA: build it with pskel_add_executable, or in a .cu file";
}

void note_handicaps(std::string& notes, Handicaps handicaps) {
  if (handicaps.is_wrapped_lambda) {
    add_note(notes,
             "nvcc makes a lambda many times slower on the CPU: write the functor as a struct");
  }
  if (handicaps.is_unoptimised) {
    add_note(notes,
             "this code was compiled without optimisation, and may be hundreds of times slower: "
             "add -O2");
  }
}

std::string lack_of_room(const RunOptions& options, std::size_t least, std::size_t room) {
  return text("it needs at least ", least, " bytes on the GPU, but ",
              room == options.device_memory ? "device_memory allows " : "there is room for ", room);
}

}  // namespace

std::size_t gpu_room(const RunOptions& options, GpuBytes bytes) {
  const std::size_t cap = options.device_memory > 0 ? options.device_memory : SIZE_MAX;
  if (bytes.held >= bytes.needed) return smaller(cap, bytes.held);  // Asking CUDA takes time.
  constexpr std::size_t reserved = tuning::reserved_gpu_bytes;
  return smaller(cap, bytes.held + larger(free_device_memory(), reserved) - reserved);
}

void refuse_for_room(const RunOptions& options, std::size_t least, std::size_t room) {
  throw DeviceError("cannot run on cuda: " + lack_of_room(options, least, room));
}

Device device_asked(const RunOptions& options) {
  if (options.device != Device::automatic) return options.device;
  const std::string_view name = environment("PSKEL_DEVICE");
  try {
    return name.empty() ? Device::automatic : parse_device(name);
  } catch (const DeviceError& error) {
    throw DeviceError(text("PSKEL_DEVICE: ", error.what()));
  }
}

bool is_checked(const RunOptions& options) {
  const std::string_view setting = environment("PSKEL_CHECKED");
  if (!setting.empty() && setting != "0" && setting != "1") {
    throw Error(text("PSKEL_CHECKED must be 0 or 1, not '", setting, "'"));
  }
  return options.checked || setting == "1";
}

DeviceChoice choose_device(const RunOptions& options, bool has_gpu_kernels, Handicaps handicaps) {
  DeviceChoice choice{device_asked(options)};
  if (choice.device != Device::sequential && choice.device != Device::openmp) {
    const std::string obstacle = gpu_obstacle(has_gpu_kernels);
    if (choice.device == Device::automatic) {
      choice.device = obstacle.empty() ? Device::cuda : Device::openmp;
      if (!obstacle.empty()) choice.note = "not on a GPU: " + obstacle;
    } else if (!obstacle.empty()) {
      throw DeviceError(text("cannot run on ", to_string(choice.device), ": ", obstacle));
    }
  }
  if (choice.device != Device::cuda) note_handicaps(choice.note, handicaps);
  return choice;
}

DeviceChoice choose_one_device(const RunOptions& options, bool has_gpu_kernels, Handicaps handicaps,
                               GpuBytes bytes) {
  DeviceChoice choice = choose_device(options, has_gpu_kernels, handicaps);
  if (choice.device != Device::cuda && choice.device != Device::hybrid) return choice;
  const std::size_t room = gpu_room(options, bytes);
  if (bytes.needed <= room) return {Device::cuda};
  if (device_asked(options) == Device::cuda) refuse_for_room(options, bytes.needed, room);
  choice = {Device::openmp, "not on a GPU: " + lack_of_room(options, bytes.needed, room)};
  note_handicaps(choice.note, handicaps);
  return choice;
}

int threads_on(Device device, const RunOptions& options) {
  if (device == Device::sequential) return 1;
  return options.threads > 0 ? options.threads : cpu_info().threads;
}

void add_note(std::string& notes, const std::string& note) {
  notes += notes.empty() ? note : "; " + note;
}

}  // namespace pskel::detail
