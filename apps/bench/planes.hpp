// Grids of random floats, for the cases that time one use of pskel against another.
#pragma once

#include "bench/hand_run.hpp"
#include "bench/number_models.hpp"

namespace bench {

using Plane = pskel::Array<float, 2>;

struct Noise {
  PSKEL_FN float operator()(int x, int y, int z = 0) const {
    return random_at((std::uint64_t{65537} * z + y) * 65537 + x);
  }
};

struct Disagrees {
  PSKEL_FN bool operator()(float left, float right) const { return !is_near(left, right); }
};

// Its cells lie on the device that the options name.
inline Plane noisy_plane(int full_side, double scale, const pskel::RunOptions& options) {
  const int side = std::max(3, static_cast<int>(full_side * scale));
  const Plane plane(side, side);
  pskel::generate(plane, Noise{}, options);
  return plane;
}

// Times two ways to take the same steps. `run` is the case, and `baseline` what it is held against.
template <class Run, class Baseline>
Result compare_runs(const Plane& grid, const Plane& other, int steps, const Run& run,
                    const Baseline& baseline, const Settings& settings) {
  const pskel::Report report = run();
  baseline();
  const double work = static_cast<double>(grid.size()) * steps;
  const std::vector<Rate> rates = measure_rates({{work, run}, {work, baseline}}, settings.repeats);
  const std::int64_t wrong = pskel::transform_reduce(grid, other, std::int64_t{0}, std::plus(),
                                                     Disagrees{}, settings.options);
  return {"", size_of(grid), steps, report.engine, report.fused_steps, "Gcell/s", rates[0],
          {}, rates[1],      {},    wrong};
}

inline auto heat_stencil() {
  return pskel::Stencil(Heat<float>::mask, pskel::edge::fixed, Heat<float>{});
}

}  // namespace bench
