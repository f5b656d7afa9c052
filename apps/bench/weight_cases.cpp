// Weighted sums on a plane, with masks known at compile time and at run time.
#include "bench/number_models.hpp"
#include "bench/stencil_case.hpp"

namespace bench {

std::vector<Case> weight_cases() {
  constexpr Workload gpu{gpu_plane.extent, 96};
  constexpr Workload cpu{cpu_plane.extent, 24};
  return {
      stencil_case<Weights<2, 1, true>>("weights-5", Wall::clamp, gpu, cpu_plane),
      stencil_case<Weights<2, 1, true>>("weights-5-odd", Wall::clamp, {odd_plane, 96},
                                        {odd_plane, 48}),
      stencil_case<Weights<2, 1, false>>("weights-3x3", Wall::clamp, gpu, cpu),
      stencil_case<Weights<2, 2, false>>("weights-5x5", Wall::clamp, gpu, cpu),
      stencil_case<MaskWeights<1, true>>("mask-5", Wall::clamp, gpu, cpu_plane),
      stencil_case<MaskWeights<1, false>>("mask-3x3", Wall::clamp, gpu, cpu),
      stencil_case<MaskWeights<2, false>>("mask-5x5", Wall::clamp, gpu, cpu),
      stencil_case<Sparse>("mask-sparse", Wall::clamp, {gpu.extent, 24}, {cpu.extent, 12}),
  };
}

}  // namespace bench
