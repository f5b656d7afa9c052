// A dam breaks in a closed tank: the shallow-water equations, with Rusanov's flux.
#include <algorithm>
#include <cmath>
#include <pskel/pskel.hpp>

#include "support/harness.hpp"

namespace {

using pskel::Array, pskel::Face, pskel::Neighbours;

constexpr double gravity = 9.81;
constexpr double deep = 2;
constexpr double shallow = 1;

struct Water {
  double depth;
  double flow_x;
  double flow_y;
};

struct Speed {
  PSKEL_FN double operator()(Water w) const {
    return std::max(std::fabs(w.flow_x), std::fabs(w.flow_y)) / w.depth +
           std::sqrt(gravity * w.depth);
  }
};

PSKEL_FN Water turned(Water w) { return {w.depth, w.flow_y, w.flow_x}; }

// What crosses from a cell into the next along x.
PSKEL_FN Water flux(Water left, Water right) {
  const double speed = std::max(Speed{}(left), Speed{}(right));
  const auto push = [](Water w) {
    return w.flow_x * w.flow_x / w.depth + gravity * w.depth * w.depth / 2;
  };
  const auto drag = [](Water w) { return w.flow_x * w.flow_y / w.depth; };
  return {(left.flow_x + right.flow_x - speed * (right.depth - left.depth)) / 2,
          (push(left) + push(right) - speed * (right.flow_x - left.flow_x)) / 2,
          (drag(left) + drag(right) - speed * (right.flow_y - left.flow_y)) / 2};
}

struct Flow {
  double ratio = 0;  // The time step over the spacing.

  PSKEL_FN Water operator()(Neighbours<Water, 2> u) const {
    const Water w = u(0, 0);
    const Water west = flux(u(-1, 0), w);
    const Water east = flux(w, u(1, 0));
    const Water south = turned(flux(turned(u(0, -1)), turned(w)));
    const Water north = turned(flux(turned(w), turned(u(0, 1))));
    return {w.depth - ratio * (east.depth - west.depth + north.depth - south.depth),
            w.flow_x - ratio * (east.flow_x - west.flow_x + north.flow_x - south.flow_x),
            w.flow_y - ratio * (east.flow_y - west.flow_y + north.flow_y - south.flow_y)};
  }

  // With edge::reflect, this is a wall that turns the flow back.
  PSKEL_FN static Water ghost(Water inside, Face face, pskel::Site /*site*/) {
    const bool is_across_x = face == Face::x_low || face == Face::x_high;
    (is_across_x ? inside.flow_x : inside.flow_y) *= -1;
    return inside;
  }
};

struct Dam {
  int x_end;
  int y_end;

  PSKEL_FN Water operator()(int x, int y) const {
    return {x < x_end && y < y_end ? deep : shallow, 0, 0};
  }
};

struct Depth {
  PSKEL_FN double operator()(Water w) const { return w.depth; }
};

// The tank is one unit long.
void flow_for(double duration, const Array<Water, 2>& tank, const pskel::RunOptions& options) {
  const Array<double, 2> speeds(tank.width(), tank.height());
  pskel::Stencil flow(pskel::star<2, 1>, pskel::edge::reflect, Flow{});
  for (double left = duration * tank.width(); left > 0;) {
    pskel::transform(tank, speeds, Speed{}, options);
    const double stretch = std::min(left, 4 * 0.35 / pskel::max(speeds, options));
    flow.functor().ratio = stretch / 4;
    flow.run(tank, 4, options);
    left -= stretch;
  }
}

double volume_of(const Array<Water, 2>& tank) {
  const Array<double, 2> depths(tank.width(), tank.height());
  pskel::transform(tank, depths, Depth{}, test::on_device());
  return pskel::sum(depths, test::on_device());
}

// Stoker's solution, at a distance from the dam over the time: a rarefaction, a plateau, a bore.
double stoker_depth(double speed) {
  const double upstream = std::sqrt(gravity * deep);
  const auto current = [&](double depth) { return 2 * (upstream - std::sqrt(gravity * depth)); };
  double low = shallow;
  double plateau = deep;
  while (plateau - low > 1e-12) {
    const double h = (low + plateau) / 2;
    const double behind_bore =
        (h - shallow) * std::sqrt(gravity * (h + shallow) / (2 * h * shallow));
    (current(h) > behind_bore ? low : plateau) = h;
  }
  if (speed > plateau * current(plateau) / (plateau - shallow)) return shallow;
  return std::clamp(std::pow(std::max(2 * upstream - speed, 0.0), 2) / (9 * gravity), plateau,
                    deep);
}

double mean_error(int cells) {
  constexpr double duration = 0.08;  // The first wave reaches a wall at 0.11.
  const Array<Water, 2> tank(cells, 4);
  pskel::generate(tank, Dam{cells / 2, 4}, test::on_device());
  flow_for(duration, tank, test::on_device());
  double error = 0;
  for (int x = 0; x < cells; ++x) {
    error += std::fabs(tank(x, 1).depth - stoker_depth(((x + 0.5) / cells - 0.5) / duration));
  }
  return error / cells;
}

}  // namespace

TEST_SUITE_BEGIN("recipes");

TEST_CASE("a dam break keeps its water, as the waves cross the tank many times") {
  const Array<Water, 2> tank(60, 40);
  pskel::generate(tank, Dam{20, 15}, test::on_device());
  REQUIRE(volume_of(tank) == 60 * 40 + 20 * 15);
  flow_for(1, tank, test::on_device());
  CHECK(std::fabs(volume_of(tank) / (60 * 40 + 20 * 15) - 1) < 1e-14);
  CHECK(tank(59, 39).depth > 1.01);
}

TEST_CASE("a dam break converges to Stoker's solution") {
  // A first-order scheme smears the corners of the rarefaction, and so falls short of halving.
  double before = mean_error(100);
  for (const int cells : {200, 400, 800}) {
    const double error = mean_error(cells);
    CHECK(error < 0.65 * before);
    before = error;
  }
  CHECK(before < 0.006);
}
