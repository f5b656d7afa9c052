// Runs that go beyond one device, beside runs on one.
#include "bench/planes.hpp"

namespace bench {
namespace {

using pskel::Device;

// The cap is a quarter of the grid. The baseline has it all on the GPU.
Result measure_slabs(const Settings& settings) {
  constexpr int steps = 4000;
  const Plane streamed = noisy_plane(65536, settings.scale, {.device = Device::openmp});
  const Plane resident = noisy_plane(65536, settings.scale, settings.options);
  const pskel::RunOptions capped{.device = Device::cuda,
                                 .device_memory = streamed.size() * sizeof(float) / 4};
  const auto heat = heat_stencil();
  return compare_runs(
      streamed, resident, steps, [&] { return heat.run(streamed, steps, capped); },
      [&] { heat.run(resident, steps, settings.options); }, settings);
}

// The baseline is the device that is faster alone.
Case hybrid_case(const char* name, int side, int steps, std::optional<double> gpu_share) {
  return {name, [=](const Settings& settings) {
            const auto heat = heat_stencil();
            const auto rate_on = [&](Device device) {
              const Plane trial = noisy_plane(side, settings.scale, {.device = device});
              heat.run(trial, steps / 10, {.device = device});
              return heat.run(trial, steps / 10, {.device = device}).cells_per_second;
            };
            const pskel::RunOptions faster{.device = rate_on(Device::cuda) > rate_on(Device::openmp)
                                                         ? Device::cuda
                                                         : Device::openmp};
            const Plane shared = noisy_plane(side, settings.scale, faster);
            const Plane alone = shared.clone();
            const pskel::RunOptions both{.device = Device::hybrid, .gpu_share = gpu_share};
            return compare_runs(
                shared, alone, steps, [&] { return heat.run(shared, steps, both); },
                [&] { heat.run(alone, steps, faster); }, settings);
          }};
}

}  // namespace

std::vector<Case> scale_cases() {
  return {{"slabs", measure_slabs, true},
          hybrid_case("hybrid", 16384, 960, std::nullopt),
          hybrid_case("hybrid-1024", 1024, 48000, std::nullopt),
          hybrid_case("hybrid-99", 16384, 960, 0.99)};
}

}  // namespace bench
