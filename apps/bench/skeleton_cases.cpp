// What a solver adds to plain steps: checks, probes, maps and sums.
#include <numeric>

#include "bench/planes.hpp"

namespace bench {
namespace {

struct Scale {
  PSKEL_FN float operator()(float cell) const { return 2 * cell + 1; }
};

Plane full_plane(const Settings& settings) {
  return noisy_plane((settings.on_gpu() ? gpu_plane : cpu_plane).extent.width, settings.scale,
                     settings.options);
}

// The baseline is plain `run`, for a count of steps that suits it.
template <class Run>
Result beside_plain_run(const Settings& settings, const Run& run) {
  const int steps = settings.on_gpu() ? 800 : 96;
  const auto heat = heat_stencil();
  const Plane grid = full_plane(settings);
  const Plane plain = grid.clone();
  return compare_runs(
      grid, plain, steps, [&] { return run(heat, grid, steps); },
      [&] { heat.run(plain, steps, settings.options); }, settings);
}

Result measure_checks(const Settings& settings) {
  return beside_plain_run(settings, [&](const auto& heat, const Plane& grid, int steps) {
    return heat.run_until(grid, {.tolerance = 0, .max_steps = steps}, settings.options);
  });
}

Result measure_probes(const Settings& settings) {
  return beside_plain_run(settings, [&](const auto& heat, const Plane& grid, int steps) {
    std::vector<pskel::Position<2>> points;
    points.reserve(100);
    for (std::int64_t n = 0; n < 100; ++n) {
      points.emplace_back(n * grid.width() / 100, n * 37 % 100 * grid.height() / 100);
    }
    pskel::Probes<float, 2> probes(points);
    return heat.run(grid, steps, probes, settings.options);
  });
}

// Rates are in bytes that cross the memory bus. A copy reads and writes each; `work` makes `trips`.
Result beside_copy(Plane from, Plane to, int trips, const std::function<void()>& work,
                   const Settings& settings) {
  const int times = settings.on_gpu() ? 20 : 2;
  const auto copy_on = [&]<class Machine>(Machine machine) {
    for (int done = 0; done < times; ++done)
      machine.copy(Machine::cells(to), Machine::cells(from), from.size());
    Machine::finish();
  };
  const auto copy = [&] {
#ifdef __CUDACC__
    if (settings.on_gpu()) return copy_on(OnGpu{});
#endif
    copy_on(OnCpu{settings.options.threads});
  };
  copy();
  const double bytes = static_cast<double>(from.size()) * sizeof(float) * times;
  const std::vector<Rate> rates = measure_rates({{trips * bytes,
                                                  [&] {
                                                    for (int done = 0; done < times; ++done) work();
                                                  }},
                                                 {2 * bytes, copy}},
                                                settings.repeats);
  return {.size = size_of(from), .unit = "GB/s", .pskel = rates[0], .copy = rates[1]};
}

Result measure_transform(const Settings& settings) {
  const Plane in = full_plane(settings);
  const Plane out = in.clone();
  const auto work = [&] { pskel::transform(in, out, Scale{}, settings.options); };
  Result result = beside_copy(in, out, 2, work, settings);
  work();
  result.wrong_cells =
      std::transform_reduce(in.begin(), in.end(), out.begin(), std::int64_t{0}, std::plus(),
                            [](float cell, float made) { return made != Scale{}(cell); });
  return result;
}

Result measure_sum(const Settings& settings) {
  const Plane in = full_plane(settings);
  double total = pskel::sum(in, settings.options);
  Result result =
      beside_copy(in, in.clone(), 1, [&] { total = pskel::sum(in, settings.options); }, settings);
  const double expected = std::accumulate(in.begin(), in.end(), 0.0);
  result.wrong_cells = std::fabs(total - expected) <= 1e-12 * expected ? 0 : 1;
  return result;
}

}  // namespace

std::vector<Case> skeleton_cases() {
  return {{"heat-until", measure_checks},
          {"heat-probes", measure_probes},
          {"transform", measure_transform},
          {"sum", measure_sum}};
}

}  // namespace bench
