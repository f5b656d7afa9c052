#include "skeletons/admission.hpp"

#include <limits>

#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

constexpr int most_threads = 4096;  // Far beyond this, OpenMP ends the program.

void check_options(const RunOptions& options) {
  if (options.threads < 0 || options.threads > most_threads) {
    throw Error(text("threads must be from 1 to ", most_threads, ", or 0 for the default, not ",
                     options.threads));
  }
  if (options.fused_steps < 0) {
    throw Error(text("fused_steps must be positive, or 0 to choose, not ", options.fused_steps));
  }
  if (options.every != 0 || options.observer) {
    throw Error("the options every and observer are not supported: call run several times");
  }
}

void check_same_shape(const std::string& what, const Grid& other, const Grid& grid) {
  if (other.shape() != grid.shape()) {
    throw ShapeError(text(what, " has ", to_string(other.shape()), " cells, but the grid has ",
                          to_string(grid.shape())));
  }
}

// Why this job cannot run on the GPU; empty if it can.
std::string gpu_obstacle(const Job& job) {
  const RunOptions& options = job.options;
  if (gpus().empty()) return why_no_gpu();
  if (job.kernels.gpu.direct == nullptr) {
    return "this Stencil was not compiled as CUDA: build it with pskel_add_executable, or in a .cu "
           "file";
  }
  std::size_t needed = job.source.storage().bytes() + job.target.storage().bytes();
  for (const auto& field : job.fields) needed += field->storage().bytes();
  const std::size_t total = current_gpu().memory_bytes;
  const bool capped = options.device_memory > 0 && options.device_memory < total;
  const std::size_t limit = capped ? options.device_memory : total;
  if (needed <= limit) return {};
  return text("the run needs ", needed, " bytes on the GPU at once, but ",
              capped ? "device_memory allows " : "it has ", limit);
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

}  // namespace

void check_job(const Job& job) {
  check_options(job.options);
  if (job.steps < 0) throw Error(text("the step count cannot be negative, but it is ", job.steps));
  if (job.source.step() > std::numeric_limits<std::int64_t>::max() - job.steps) {
    throw Error(
        text(job.steps, " more steps would overflow the grid's count of ", job.source.step()));
  }
  check_same_shape("the output", job.target, job.source);
  for (std::size_t number = 0; number < job.fields.size(); ++number) {
    const Grid& field = *job.fields[number];
    if (field.shape() == job.source.shape() && !field.overlaps(job.target)) continue;
    const std::string name = text("field ", number + 1);
    check_same_shape(name, field, job.source);
    throw Error(name + " shares storage with the grid being written: pass a clone() of it");
  }
  for (const Edge face : job.domain.edges) {
    if (job.changes_cell_type && face.rule == edge::fixed) {
      throw Error("edge::fixed keeps cells as they are, so the output needs the input's cell type");
    }
  }
}

bool is_checked(const RunOptions& options) {
  const std::string_view setting = environment("PSKEL_CHECKED");
  if (!setting.empty() && setting != "0" && setting != "1") {
    throw Error(text("PSKEL_CHECKED must be 0 or 1, not '", setting, "'"));
  }
  return options.checked || setting == "1";
}

bool is_literal(const RunOptions& options) {
  return device_asked(options) == Device::sequential || is_checked(options);
}

DeviceChoice choose_device(const Job& job) {
  DeviceChoice choice{device_asked(job.options), {}};
  if (choice.device == Device::hybrid) {
    throw DeviceError("the hybrid device is not supported: choose openmp or cuda");
  }
  if (choice.device == Device::automatic || choice.device == Device::cuda) {
    const std::string obstacle = gpu_obstacle(job);
    if (obstacle.empty()) return {Device::cuda, {}};
    if (choice.device == Device::cuda) throw DeviceError("cannot run on cuda: " + obstacle);
    choice = {Device::openmp, "not on a GPU: " + obstacle};
  }
  if (job.kernels.is_wrapped_lambda) {
    choice.note += choice.note.empty() ? "" : "; ";
    choice.note +=
        "nvcc makes a lambda many times slower on the CPU: write the functor as a struct";
  }
  return choice;
}

}  // namespace pskel::detail
