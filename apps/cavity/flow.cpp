#include "cavity/flow.hpp"

#include <algorithm>
#include <cmath>

#include "support/drawing.hpp"

namespace cavity {

app::Picture paint(const Flow& flow) {
  constexpr int pixels = 768;
  const int side = flow.width();

  // Streamlines are contours of how much fluid passes below a point.
  pskel::Array<double, 2> speeds(side, side);
  pskel::Array<double, 2> passing(side, side);
  for (int x = 0; x < side; ++x) {
    double below = 0;
    for (int y = 0; y < side; ++y) {
      const auto [u, v] = flow(x, y);
      speeds(x, side - 1 - y) = std::hypot(u, v);
      passing(x, side - 1 - y) = (below + u / 2) / side;
      below += u;
    }
  }

  // The roots bring out the slow eddies in the corners.
  app::Picture picture =
      app::map_cells<pskel::Rgb8>(app::resample(speeds, pixels),
                                  [](double speed) { return app::shade(std::sqrt(speed) * 1.08); });
  const auto level_of = [](double amount) {
    return amount < 0 ? 60 * std::sqrt(-amount) + 0.5 : 0.5 - 18 * std::pow(amount, 0.25);
  };
  app::draw_contours(picture, {}, app::map_cells<double>(app::resample(passing, pixels), level_of),
                     {255, 255, 255}, 0.7);
  return picture;
}

pskel::Array<float, 3> planes_of(const Flow& flow) {
  pskel::Array<float, 3> planes(flow.width(), flow.height(), 2);
  std::ranges::transform(flow, planes.begin(), &Velocity::u);
  std::ranges::transform(flow, planes.begin() + flow.size(), &Velocity::v);
  return planes;
}

pskel::Array<float, 2> profiles_of(const Flow& flow) {
  const int side = flow.width();
  const int before = (side - 1) / 2;  // The cells on either side of a centre line.
  const int after = side / 2;
  pskel::Array<float, 2> table(3, side + 2);
  for (int cell = 0; cell < side; ++cell) {
    table(0, cell + 1) = static_cast<float>((cell + 0.5) / side);
    table(1, cell + 1) = static_cast<float>((flow(before, cell).u + flow(after, cell).u) / 2);
    table(2, cell + 1) = static_cast<float>((flow(cell, before).v + flow(cell, after).v) / 2);
  }
  // The first and last rows are the walls, half a cell beyond the grid.
  table(0, side + 1) = table(1, side + 1) = 1;
  return table;
}

}  // namespace cavity
