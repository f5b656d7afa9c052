// Heat flows out through one face of a slab, while the other's temperature varies in time.
#include <algorithm>
#include <cmath>
#include <pskel/pskel.hpp>

#include "support/harness.hpp"

namespace {

using pskel::Face, pskel::Neighbours;

constexpr double gradient = 3;  // At x = 0.
constexpr double alpha = 0.2;   // The time step over the square of the spacing.

PSKEL_FN double exact(double x, double time) {
  return gradient * x + std::exp(-time) * std::cos(x);
}

// Each wall lies half a cell outside the grid, between a cell and its reflection.
struct Conduct {
  double spacing;

  PSKEL_FN double operator()(Neighbours<double, 2> u) const {
    return u(0, 0) + alpha * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0));
  }

  PSKEL_FN double ghost(double inside, Face face, pskel::Site site) const {
    if (face == Face::x_low) return inside - spacing * gradient;
    const double time = static_cast<double>(site.step) * alpha * spacing * spacing;
    return 2 * exact(1, time) - inside;
  }
};

struct Exact {
  double spacing;
  double time;

  PSKEL_FN double operator()(int x, int /*y*/) const { return exact((x + 0.5) * spacing, time); }
};

struct SquaredDistance {
  PSKEL_FN double operator()(double left, double right) const {
    return (left - right) * (left - right);
  }
};

double rms_error(int cells, const pskel::RunOptions& options) {
  const double spacing = 1.0 / cells;
  const int steps = cells * cells;
  const pskel::Array<double, 2> slab(cells, 8);
  pskel::generate(slab, Exact{spacing, 0}, options);

  pskel::Boundary<double, 2> walls(pskel::edge::reflect);
  walls.set(pskel::Axis::y, pskel::edge::periodic);
  pskel::Stencil(pskel::star<2, 1>, walls, Conduct{spacing}).run(slab, steps, options);

  const pskel::Array<double, 2> answer(cells, 8);
  pskel::generate(answer, Exact{spacing, alpha}, options);
  const double squares =
      pskel::transform_reduce(slab, answer, 0.0, std::plus(), SquaredDistance{}, options);
  return std::sqrt(squares / static_cast<double>(slab.size()));
}

}  // namespace

TEST_SUITE_BEGIN("recipes");

TEST_CASE("a flux on one face and a varying temperature on another converge at second order") {
  for (const int cells : {16, 32, 64}) {
    const double gain =
        rms_error(cells, test::on_device()) / rms_error(2 * cells, test::on_device());
    CHECK(std::fabs(std::log2(gain) - 2) < 0.02);
  }
}
