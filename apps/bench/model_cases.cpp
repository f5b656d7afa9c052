// Models on a plane that have fields, bytes, or much work for each cell.
#include "bench/number_models.hpp"
#include "bench/stencil_case.hpp"

namespace bench {

std::vector<Case> model_cases() {
  constexpr Workload gpu{gpu_plane.extent, 96};
  constexpr Workload cpu{cpu_plane.extent, 24};
  return {
      stencil_case<Hotspot>("hotspot", Wall::clamp, gpu, cpu_plane),
      stencil_case<Life>("life", Wall::periodic, {{32768, 32768}, 48}, cpu),
      stencil_case<Upwind>("upwind", Wall::periodic, {gpu.extent, 48}, {{4000, 4000}, 24}),
      stencil_case<Median>("median-5x5", Wall::reflect, {gpu.extent, 12}, {{1000, 1000}, 4}),
  };
}

}  // namespace bench
