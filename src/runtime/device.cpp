#include "pskel/runtime/device.hpp"

#include <omp.h>
#include <unistd.h>

#include "pskel/runtime/check.hpp"
#include "runtime/cuda_api.hpp"
#include "runtime/fork.hpp"
#include "runtime/limits.hpp"
#include "runtime/text.hpp"

namespace pskel {
namespace {

namespace cuda_api = detail::cuda_api;

int widest_vector_bits() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    return 512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return 256;
#endif
  return 128;
}

// Some virtual machines and Arm systems report no cache sizes.
std::size_t cache_bytes(int name, std::size_t typical) {
  const long bytes = sysconf(name);
  return bytes > 0 ? bytes : typical;
}

CpuInfo survey_cpu() {
  return {.vector_bits = widest_vector_bits(),
          .level2_bytes = cache_bytes(_SC_LEVEL2_CACHE_SIZE, std::size_t{512} << 10)};
}

struct GpuSurvey {
  std::vector<GpuInfo> gpus;
  std::string why_none;
};

GpuSurvey survey_gpus() {
  if (!built_with_cuda()) return {{}, "pskel was built without CUDA"};
  int count = 0;
  const int status = cuda_api::count_gpus(count);
  if (!detail::log_failure(status, "looking for GPUs", LogLevel::info)) {
    if (status == cuda_api::driver_missing_or_old) {
      return {{}, "there is no NVIDIA driver, or it is older than the CUDA runtime"};
    }
    return {{}, cuda_api::error_text(status)};
  }
  GpuSurvey survey{std::vector<GpuInfo>(count), count == 0 ? "CUDA lists no GPU" : ""};
  for (int index = 0; index < count; ++index) {
    check(cuda_api::describe_gpu(index, survey.gpus[index]), "reading a GPU's properties");
  }
  return survey;
}

// Never destroyed, because a global Array may ask after main.
const GpuSurvey& gpu_survey() {
  static const GpuSurvey* const survey = new GpuSurvey(survey_gpus());
  static const int surveyed_in = detail::fork_generation();
  static const GpuSurvey* const after_fork =
      new GpuSurvey{{},
                    "CUDA cannot be used in a process that was forked after CUDA had started: fork "
                    "earlier, or exec"};
  return survey->gpus.empty() || detail::fork_generation() == surveyed_in ? *survey : *after_fork;
}

}  // namespace

CpuInfo cpu_info() {
  static const CpuInfo hardware = survey_cpu();
  CpuInfo info = hardware;
  const detail::MachineLimits& limits = detail::machine_limits();
  info.memory_bytes = limits.memory.front().bytes;
  // OpenMP heeds the affinity mask, but not a quota of CPU time.
  info.threads = omp_get_max_threads();
  if (info.threads > limits.cores && detail::environment("OMP_NUM_THREADS").empty())
    info.threads = limits.cores;
  return info;
}

const std::vector<GpuInfo>& gpus() { return gpu_survey().gpus; }
const std::string& why_no_gpu() { return gpu_survey().why_none; }

void detail::require_gpu() {
  if (gpus().empty()) throw DeviceError("no GPU can be used: " + why_no_gpu());
}

const GpuInfo& current_gpu() {
  detail::require_gpu();
  int index = 0;
  check(cuda_api::get_gpu(index), "asking for the current GPU");
  return gpus().at(index);
}

void select_gpu(int index) {
  detail::require_gpu();
  const int count = static_cast<int>(gpus().size());
  if (index < 0 || index >= count) {
    throw DeviceError(detail::text("there is no GPU ", index, ": choose from 0 to ", count - 1));
  }
  check(cuda_api::set_gpu(index), "selecting a GPU");
}

std::size_t free_device_memory() {
  detail::require_gpu();
  std::size_t bytes = 0;
  check(cuda_api::free_bytes(bytes), "asking for the GPU's free memory");
  return bytes;
}

}  // namespace pskel
