// Lesson 4: masks, Args and fields.
//
// A rule often needs more than the grid. There is a place for each kind of extra data:
//   a few numbers                 members of the functor
//   a table                       an Args in the functor
//   a value for every cell        a field
//   offsets chosen at run time    a Mask
#include <cmath>
#include <pskel/pskel.hpp>

#include "lessons/lesson.hpp"

namespace {

using Cells = pskel::Neighbours<double, 2>;

// A floor with heating pipes under it, which a timer switches.
struct HeatFloor {
  double alpha;

  // A pointer would be of no use on a GPU, which has its own memory. An Args goes there by itself.
  pskel::Args<double> power;

  // Each field is one more parameter, with neighbours just like the grid's. It is only read.
  PSKEL_FN double operator()(Cells u, pskel::Neighbours<bool, 2> is_pipe) const {
    const double spread = u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0);
    return u(0, 0) + alpha * spread + (is_pipe(0, 0) ? power(u.step()) : 0);
  }
};

}  // namespace

int main() {
  constexpr int steps = 300;
  const pskel::Args<double> power(steps);
  for (int step = 0; step < steps; ++step) power(step) = step % 100 < 40 ? 0.5 : 0;

  pskel::Array<bool, 2> is_pipe(320, 200);
  for (int x = 40; x < 280; ++x) is_pipe(x, 60) = is_pipe(x, 100) = is_pipe(x, 140) = true;

  const pskel::Array<double, 2> floor(320, 200);
  pskel::Stencil(pskel::star<2, 1>, pskel::edge::clamp, HeatFloor{0.2, power}, is_pipe)
      .run(floor, steps);
  pskel::save("floor.png", floor);

  // The walls are insulated, so all the heat is still there: 720 cells gave 0.5 in 120 steps.
  lesson::check(std::abs(pskel::sum(floor) - 720 * 0.5 * 120) < 1e-6,
                "floor.png holds all the heat that went in");

  // `star` and `box` are fixed when the program is compiled. A Mask is built while it runs, and
  // gives each offset a weight. WeightedSum is the functor that adds them up. This one measures the
  // slope along y.
  pskel::Mask<double, 2> slope;
  slope.add({0, -1}, -0.5).add({0, 1}, 0.5);
  const pskel::Array<double, 2> slopes(320, 200);
  pskel::Stencil(slope, pskel::edge::clamp, pskel::WeightedSum{}).apply(floor, slopes);
  pskel::save("slopes.png", slopes);
  lesson::check(slopes.get(160, 50) > 0 && slopes.get(160, 150) < 0,
                "slopes.png rises towards the pipes, and falls after them");
}

// Exercise: make a Mask of a chess knight's eight moves, each with the weight 1. On a board of 8 x
// 8 with nothing outside, use it to count the ways to go from one corner to the opposite in 6
// moves.
