// Maxwell's equations in 3D, on Yee's grid, with stages that update in place.
#include <cmath>
#include <numbers>
#include <pskel/pskel.hpp>

#include "support/harness.hpp"

namespace yee {

using pskel::Neighbours;

constexpr float courant = 0.5F;

struct Yee {
  float e[3];
  float h[3];
};

struct Magnetic {
  PSKEL_FN Yee operator()(Neighbours<Yee, 3> u) const {
    Yee cell = u(0, 0, 0);
    cell.h[0] -= courant * (u(0, 1, 0).e[2] - cell.e[2] - u(0, 0, 1).e[1] + cell.e[1]);
    cell.h[1] -= courant * (u(0, 0, 1).e[0] - cell.e[0] - u(1, 0, 0).e[2] + cell.e[2]);
    cell.h[2] -= courant * (u(1, 0, 0).e[1] - cell.e[1] - u(0, 1, 0).e[0] + cell.e[0]);
    return cell;
  }
};

struct Electric {
  PSKEL_FN Yee operator()(Neighbours<Yee, 3> u) const {
    Yee cell = u(0, 0, 0);
    cell.e[0] += courant * (cell.h[2] - u(0, -1, 0).h[2] - cell.h[1] + u(0, 0, -1).h[1]);
    cell.e[1] += courant * (cell.h[0] - u(0, 0, -1).h[0] - cell.h[2] + u(-1, 0, 0).h[2]);
    cell.e[2] += courant * (cell.h[1] - u(-1, 0, 0).h[1] - cell.h[0] + u(0, -1, 0).h[0]);
    return cell;
  }
};

void advance(const pskel::Array<Yee, 3>& grid, int steps, const pskel::RunOptions& options) {
  using pskel::in_place, pskel::stage, pskel::star_reach;
  const pskel::Stencil maxwell(
      pskel::star<3, 1>, pskel::edge::periodic,
      pskel::chain(stage(star_reach<0, 1, 0, 1, 0, 1>, Magnetic{}, in_place<&Yee::h>),
                   stage(star_reach<-1, 0, -1, 0, -1, 0>, Electric{}, in_place<&Yee::e>)));
  maxwell.run(grid, steps, options);
}

// One wavelength across so many cells, as the scheme itself carries it.
double standing_wave(int position, int cells, int step) {
  const double wavenumber = 2 * std::numbers::pi / cells;
  const double half_turn = std::asin(courant * std::sin(wavenumber / 2));
  return std::sin(wavenumber * position) * std::cos((2 * step + 1) * half_turn) /
         std::cos(half_turn);
}

TEST_CASE("a standing wave along each axis keeps Yee's exact frequency" *
          doctest::test_suite("recipes")) {
  pskel::Array<Yee, 3> grid(41, 30, 23);
  const auto for_each_wave = [&](int step, const auto& visit) {
    pskel::detail::for_each_point({{}, {41, 30, 23}}, [&](pskel::detail::Point at) {
      Yee& cell = grid(at.x, at.y, at.z);
      visit(cell.e[0], standing_wave(static_cast<int>(at.y), 30, step));
      visit(cell.e[1], standing_wave(static_cast<int>(at.z), 23, step));
      visit(cell.e[2], standing_wave(static_cast<int>(at.x), 41, step));
    });
  };
  for_each_wave(0, [](float& field, double exact) { field = static_cast<float>(exact); });
  advance(grid, 100, test::on_device());
  double error = 0;
  for_each_wave(100, [&](float field, double exact) { error += std::pow(field - exact, 2); });
  CHECK(std::sqrt(error / static_cast<double>(grid.size())) < 1e-5);
}

}  // namespace yee
