#include "planning/facts.hpp"

#include "engines/cuda/layouts.hpp"
#include "pskel/runtime/check.hpp"
#include "pskel/runtime/device.hpp"
#include "runtime/cuda_api.hpp"

namespace pskel::detail {
namespace {

constexpr const char* loading =
    "loading the kernels, which must be compiled for this GPU's architecture";

StripFacts survey_strips(const StripKernel& kernel, const Program& program, const GpuInfo& gpu) {
  const std::size_t shared_bytes = strip_shared_bytes(program, kernel.shape);
  if (kernel.entry == nullptr || shared_bytes > gpu.shared_bytes_per_block) return {};
  StripFacts facts{kernel.shape};
  check(cuda_api::local_bytes(kernel.entry, facts.stack_bytes), loading);
  if (shared_bytes > 0) check(cuda_api::allow_shared_bytes(kernel.entry, shared_bytes), loading);
  check(cuda_api::resident_blocks(kernel.entry, kernel.shape.threads(), shared_bytes,
                                  facts.resident_blocks),
        loading);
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
  if (kernels.tiles == nullptr || !may_fuse) return facts;

  // Always the same limit, since another thread may be launching this kernel.
  check(cuda_api::allow_shared_bytes(kernels.tiles, gpu.shared_bytes_per_block), loading);
  if (kernels.probes != nullptr) {
    check(cuda_api::allow_shared_bytes(kernels.probes, gpu.shared_bytes_per_block), loading);
  }
  facts.has_tiles = true;
  facts.strips = {survey_strips(kernels.strips[0], program, gpu),
                  survey_strips(kernels.strips[1], program, gpu)};
  return facts;
}

}  // namespace pskel::detail
