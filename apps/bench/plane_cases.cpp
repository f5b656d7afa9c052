// The cases on grids of rank 2.
#include "bench/number_models.hpp"
#include "bench/stencil_case.hpp"

namespace bench {

std::vector<Case> plane_cases() {
  constexpr Workload gpu{{16384, 16384}, 480};
  constexpr Workload cpu{{16000, 16000}, 48};
  constexpr Extent odd{16381, 16001};
  return {
      stencil_case<Heat<float>>("heat", Wall::fixed, gpu, cpu),
      stencil_case<Heat<float>>("heat-clamp", Wall::clamp, gpu, cpu),
      stencil_case<Heat<float>>("heat-periodic", Wall::periodic, gpu, cpu),
      stencil_case<Heat<float>>("heat-reflect", Wall::reflect, gpu, cpu),
      stencil_case<Heat<float>>("heat-mirror", Wall::mirror, gpu, cpu),
      stencil_case<Heat<float>>("heat-constant", Wall::zero, gpu, cpu),
      stencil_case<Heat<float>>("heat-one-step", Wall::fixed, {gpu.extent, 1}, {cpu.extent, 1}),
      stencil_case<Heat<float>>("heat-odd", Wall::fixed, {odd, gpu.steps}, {odd, cpu.steps}),
      stencil_case<Weights<2, 1, true>>("weights-5-odd", Wall::clamp, {odd, gpu.steps}, {odd, cpu.steps}),
      stencil_case<Hotspot>("hotspot", Wall::clamp, gpu, cpu),
      stencil_case<Heat<float>>("heat-1024", Wall::fixed, {{1024, 1024}, 480}, {{1024, 1024}, 480}),
      stencil_case<Heat<float>>("heat-256", Wall::fixed, {{256, 256}, 480}, {{256, 256}, 480}),
  };
}

}  // namespace bench
