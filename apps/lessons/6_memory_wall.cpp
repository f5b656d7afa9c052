// Lesson 6: the memory wall, and what fusing steps does to it.
//
// A processor can do far more sums than its memory can feed. So a program has two ceilings: the
// peak rate of arithmetic, and the memory's bandwidth times the operations that it does for each
// byte. Drawn together they are the roofline. We measure both, and put heat under them.
#include <algorithm>
#include <cmath>
#include <pskel/pskel.hpp>

#include "lessons/lesson.hpp"
#include "lessons/plot.hpp"

namespace {

using Grid = pskel::Array<float, 2>;

struct Ripples {
  PSKEL_FN float operator()(int x, int y) const { return 1 + (x * 7 + y * 13) % 32 / 32.0F; }
};

// All memory, and no arithmetic.
struct Copy {
  PSKEL_FN float operator()(float cell) const { return cell; }
};

// Nearly all arithmetic. The eight chains do not wait for each other, so the processor stays busy.
struct Churn {
  static constexpr int rounds = 32;
  static constexpr int operations = 16 * rounds + 14;

  PSKEL_FN float operator()(pskel::Neighbours<float, 2> u) const {
    const float x = u(0, 0);
    return go_on<rounds>(x, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7);
  }

  template <int Rounds, class... Chains>
  PSKEL_FN static float go_on(Chains... chains) {
    if constexpr (Rounds > 0) {
      return go_on<Rounds - 1>(chains * 0.9F + 1 ...);
    } else {
      return (chains + ...);
    }
  }
};

// Seven operations for a cell. One step reads four bytes and writes four.
struct Diffuse {
  static constexpr int operations = 7;

  PSKEL_FN float operator()(pskel::Neighbours<float, 2> u) const {
    return u(0, 0) + 0.2F * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0));
  }
};

struct Difference {
  PSKEL_FN double operator()(float left, float right) const { return std::abs(left - right); }
};

// In billions of cells a second: the better of two runs, since the first also takes memory.
template <class Run>
double rate_of(const Run& run) {
  return std::max(run().cells_per_second, run().cells_per_second) / 1e9;
}

}  // namespace

int main() {
  // The grids must be far larger than the caches, or we would measure those.
  const Grid start(6000, 6000);
  const Grid grid(6000, 6000);
  pskel::generate(start, Ripples{});
  const double bandwidth = 8 * rate_of([&] { return pskel::transform(start, grid, Copy{}); });
  const pskel::Stencil churn(pskel::star<2, 0>, pskel::edge::clamp, Churn{});
  const double peak = Churn::operations * rate_of([&] { return churn.apply(start, grid); });
  const double ridge = peak / bandwidth;
  std::cout << "Memory moves " << bandwidth << " GB/s, and arithmetic reaches " << peak
            << " Gflop/s.\nThe two ceilings meet at " << ridge << " operations a byte.\n";

  // Heat does less than one operation a byte, so it sits on the slope, and the processor mostly
  // waits. The way up is to the right: cut the grid into tiles that fit a cache, and take several
  // steps of a tile before it goes back to memory. The price is a halo around each tile, which
  // neighbours both work out. `plan` shows the gain and the price.
  const pskel::Stencil heat(pskel::star<2, 1>, pskel::edge::clamp, Diffuse{});
  constexpr int steps = 16;
  lesson::Curve measured{"heat, up to 16 steps a pass"};
  Grid expected;
  for (const int most_fused : {1, 2, 4, 8, 16}) {
    const pskel::RunOptions options{.fused_steps = most_fused};
    const pskel::RunPlan plan = heat.plan(grid, steps, options);
    pskel::transform(start, grid, Copy{});
    const double speed =
        Diffuse::operations * rate_of([&] { return heat.run(grid, steps, options); });
    measured.marks.push_back({Diffuse::operations / plan.bytes_per_cell_step, speed});
    std::cout << '\n' << plan << "\nmeasured        " << speed << " Gflop/s\n";

    if (most_fused == 1) expected = grid.clone();
    const double drift = pskel::transform_reduce(grid, expected, 0.0, std::plus(), Difference{});
    if (most_fused > 1)
      lesson::check(drift / grid.size() < 1e-6, "fusing changes nothing but the rounding");
  }

  const double far = std::max(2 * ridge, 16.0);
  const lesson::Curve roof{
      "the roofline", {{0.5, std::min(0.5 * bandwidth, peak)}, {ridge, peak}, {far, peak}}, false};
  lesson::save_plot("roofline.svg", "operations for each byte", "Gflop/s", {roof, measured});
}

// Exercise: a GPU moves 3000 GB/s, and does 30,000 Gflop/s in doubles. Ask `plan` for the bytes
// of one step of heat in doubles. Leaving halos aside, how many steps must be fused to reach the
// ridge?
