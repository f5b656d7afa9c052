// Asks CUDA how a rule's kernels came out. This also starts CUDA and loads them, before the run's
// clock starts.
#include "engines/cuda/layouts.hpp"
#include "engines/engine.hpp"
#include "pskel/runtime/check.hpp"
#include "runtime/cuda_api.hpp"

namespace pskel::detail {
namespace {

constexpr const char* loading =
    "loading the kernels, which must be compiled for this GPU's architecture";

StripFacts survey_strips(const StripKernel& kernel, const Problem& problem, const GpuInfo& gpu) {
  const std::size_t shared_bytes = strip_shared_bytes(problem, kernel.shape);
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

GpuFacts survey_kernels(const GpuKernels& kernels, const Problem& problem) {
  const GpuInfo& gpu = current_gpu();
  GpuFacts facts{gpu.multiprocessors, gpu.shared_bytes_per_block, kernels.direct_run};
  std::size_t stack_bytes = 0;
  check(cuda_api::local_bytes(kernels.direct, stack_bytes), loading);
  if (kernels.tiles == nullptr || problem.depth_limit(problem.steps) < 2) return facts;

  // Always the same limit, since another thread may be launching this kernel.
  check(cuda_api::allow_shared_bytes(kernels.tiles, gpu.shared_bytes_per_block), loading);
  if (kernels.probes != nullptr) {
    check(cuda_api::allow_shared_bytes(kernels.probes, gpu.shared_bytes_per_block), loading);
  }
  facts.has_tiles = true;
  facts.strips = {survey_strips(kernels.strips[0], problem, gpu),
                  survey_strips(kernels.strips[1], problem, gpu)};
  return facts;
}

}  // namespace pskel::detail
