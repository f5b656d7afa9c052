// Models on a plane that have fields, struct cells, or much work for each cell.
#include "bench/stencil_case.hpp"
#include "bench/struct_models.hpp"

namespace bench {

std::vector<Case> model_cases() {
  constexpr Workload gpu{gpu_plane.extent, 96};
  constexpr Workload cpu{cpu_plane.extent, 24};
  return {
      stencil_case<Hotspot>("hotspot", Wall::clamp, gpu, cpu_plane),
      stencil_case<GrayScott>("gray-scott", Wall::periodic, {{16384, 8192}, 120},
                              {{16000, 8000}, 24}),
      stencil_case<Life>("life", Wall::periodic, {{32768, 32768}, 48}, cpu),
      stencil_case<Upwind>("upwind", Wall::periodic, {gpu.extent, 48}, {{4000, 4000}, 24}),
      stencil_case<Median>("median-5x5", Wall::reflect, {gpu.extent, 12}, {{1000, 1000}, 4}),
      stencil_case<Boltzmann>("d2q9", Wall::periodic, {{5632, 5632}, 48}, {{4000, 4000}, 12}),
  };
}

}  // namespace bench
