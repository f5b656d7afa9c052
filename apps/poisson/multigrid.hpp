// Multigrid: smooth the error, and leave what is then smooth to a grid of half the size.
#pragma once

#include <algorithm>
#include <pskel/pskel.hpp>
#include <vector>

#include "poisson/problem.hpp"

namespace poisson {

// A grid's value between its nodes.
PSKEL_FN inline double interpolate(const pskel::View<double, 2>& grid, double x, double y) {
  const int left = std::min(static_cast<int>(x), grid.width() - 2);
  const int top = std::min(static_cast<int>(y), grid.height() - 2);
  const auto row = [&](int at) {
    return grid(left, at) + (x - left) * (grid(left + 1, at) - grid(left, at));
  };
  return row(top) + (y - top) * (row(top + 1) - row(top));
}

// The coarse grid's source: the mean of the fine residual around each node, for the wider spacing.
struct Restrict {
  pskel::View<double, 2> fine;
  int last;  // The coarse grid's last node.

  PSKEL_FN double operator()(int x, int y) const {
    if (x == 0 || y == 0 || x == last || y == last) return 0;
    const double ratio = (fine.width() - 1.0) / last;
    const auto at = [&](double dx, double dy) {
      return interpolate(fine, ratio * x + dx, ratio * y + dy);
    };
    return ratio * ratio * (at(-0.5, -0.5) + at(0.5, -0.5) + at(-0.5, 0.5) + at(0.5, 0.5)) / 4;
  }
};

// Adds the coarse grid's answer.
struct Correct {
  pskel::View<double, 2> coarse;
  double ratio;  // Of the fine spacing to the coarse.

  PSKEL_FN double operator()(pskel::Neighbours<double, 2> u) const {
    return u(0, 0) + interpolate(coarse, ratio * u.x(), ratio * u.y());
  }
};

struct Zero {
  PSKEL_FN double operator()(int /*x*/, int /*y*/) const { return 0; }
};

struct Level {
  Grid u;
  Grid source;
  Grid residual;
};

// Down to a grid with one inner node. Where a side does not halve, the nodes do not line up.
inline std::vector<Level> make_levels(const Grid& u, const Grid& source) {
  std::vector<Level> levels{{u, source, Grid(u.width(), u.width())}};
  for (int side = u.width(); side > 3;) {
    side = side / 2 + 1;
    levels.push_back({Grid(side, side), Grid(side, side), Grid(side, side)});
  }
  return levels;
}

}  // namespace poisson
