// The cases of ranks 1 and 3.
#include "bench/number_models.hpp"
#include "bench/stencil_case.hpp"

namespace bench {

std::vector<Case> line_and_volume_cases() {
  constexpr Workload gpu{{1024, 1024, 1024}, 60};
  constexpr Workload cpu{{640, 640, 640}, 24};
  constexpr Workload short_gpu{gpu.extent, 12};
  constexpr Workload short_cpu{cpu.extent, 12};
  return {
      stencil_case<Heat<float, 1>>("heat-1d", Wall::fixed, {{1 << 28}, 512}, {{256'000'000}, 48}),
      stencil_case<Heat<float, 3>>("heat-3d", Wall::fixed, gpu, cpu),
      stencil_case<Heat<float, 3>>("heat-3d-periodic", Wall::periodic, gpu, cpu),
      stencil_case<Heat<float, 3>>("heat-3d-mirror", Wall::mirror, gpu, cpu),
      stencil_case<Heat<float, 3>>("heat-3d-256", Wall::mirror, {{256, 256, 256}, 240},
                                   {{256, 256, 256}, 48}),
      stencil_case<Heat<float, 3>>("heat-3d-odd", Wall::clamp, {{1021, 1019, 1013}, 60},
                                   {{641, 631, 619}, 24}),
      stencil_case<Heat<double, 3>>("heat-3d-f64", Wall::fixed, {{768, 768, 768}, 60},
                                    {{500, 500, 500}, 24}),
      stencil_case<Conduction>("heat-3d-field", Wall::clamp, short_gpu, short_cpu),
      stencil_case<Weights<3, 1, true>>("weights-7", Wall::fixed, gpu, cpu),
      stencil_case<Weights<3, 1, false>>("weights-27", Wall::fixed, short_gpu, short_cpu),
      stencil_case<Weights<3, 2, true>>("weights-13", Wall::fixed, short_gpu, short_cpu),
  };
}

}  // namespace bench
