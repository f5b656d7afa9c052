#include "planning/facts.hpp"

#include <algorithm>

#include "engines/cuda/layouts.hpp"
#include "pskel/runtime/check.hpp"
#include "pskel/runtime/device.hpp"
#include "runtime/cuda_api.hpp"

namespace pskel::detail {
namespace {

constexpr const char* loading =
    "loading the kernels, which must be compiled for this GPU's architecture";

// Gives `facts` back with what only CUDA knows; or none, where this GPU cannot run the kernel.
template <class Facts>
Facts survey_kernel(Facts facts, const void* entry, int threads, std::size_t shared_bytes) {
  const GpuInfo& gpu = current_gpu();
  if (entry == nullptr || shared_bytes > gpu.shared_bytes_per_block) return {};
  check(cuda_api::local_bytes(entry, facts.stack_bytes), loading);
  if (shared_bytes > 0) check(cuda_api::allow_shared_bytes(entry, shared_bytes), loading);
  check(cuda_api::resident_blocks(entry, threads, shared_bytes, facts.resident_blocks), loading);
  facts.resident_blocks *= gpu.multiprocessors;
  return facts;
}

}  // namespace

CpuFacts survey_cpu(int threads_asked, int processes) {
  const CpuInfo cpu = cpu_info();
  CpuFacts facts{threads_asked > 0 ? threads_asked : cpu.threads, cpu.level2_bytes, false,
                 processes, cpu.vector_bits};
#ifdef __x86_64__
  facts.is_amd = static_cast<bool>(__builtin_cpu_is("amd"));
#endif
  return facts;
}

GpuFacts survey_gpu(const Program& program, bool may_fuse) {
  const GpuKernels& kernels = program.kernels.gpu;
  const GpuInfo& gpu = current_gpu();
  GpuFacts facts{gpu.multiprocessors, gpu.shared_bytes_per_block, kernels.direct_segment};
  std::size_t stack_bytes = 0;
  check(cuda_api::local_bytes(kernels.direct, stack_bytes), loading);

  // Always the same limit, since another thread may be launching the kernel.
  const auto allow_all_shared = [&](const void* kernel) {
    if (kernel != nullptr)
      check(cuda_api::allow_shared_bytes(kernel, gpu.shared_bytes_per_block), loading);
  };
  allow_all_shared(kernels.layout);
  allow_all_shared(kernels.pipeline.entry);
  std::ranges::transform(kernels.volumes, facts.volumes.begin(), [&](const VolumeKernel& kernel) {
    if (kernel.levels > 1 && !may_fuse) return VolumeFacts{};
    return survey_kernel(VolumeFacts{kernel}, kernel.entry, kernel.threads, kernel.shared_bytes);
  });
  if (kernels.tiles == nullptr || !may_fuse) return facts;

  allow_all_shared(kernels.tiles);
  allow_all_shared(kernels.probes);
  allow_all_shared(kernels.mend);
  facts.has_tiles = true;
  std::ranges::transform(kernels.strips, facts.strips.begin(), [&](const StripKernel& kernel) {
    // A card with less shared memory takes smaller blocks.
    StripShape shape = kernel.shape;
    while (shape.warps > 1 && strip_shared_bytes(program, shape) > gpu.shared_bytes_per_block)
      --shape.warps;
    return survey_kernel(StripFacts{shape}, kernel.entry, shape.threads(),
                         strip_shared_bytes(program, shape));
  });
  return facts;
}

}  // namespace pskel::detail
