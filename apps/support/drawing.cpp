#include "support/drawing.hpp"

#include <algorithm>
#include <cmath>

namespace app {
namespace {

void tint(Picture& picture, int x, int y, pskel::Rgb8 colour, double strength) {
  if (x < 0 || y < 0 || x >= picture.width() || y >= picture.height()) return;
  picture(x, y) = blend(picture(x, y), colour, strength);
}

}  // namespace

void draw_line(Picture& picture, Spot from, Spot to, double thickness, pskel::Rgb8 colour) {
  const Spot way{to.x - from.x, to.y - from.y};
  const double squared_length = std::max(way.x * way.x + way.y * way.y, 1e-9);
  const auto first = [&](double one, double other) {
    return static_cast<int>(std::min(one, other) - thickness);
  };
  for (int y = first(from.y, to.y); y <= std::max(from.y, to.y) + thickness; ++y) {
    for (int x = first(from.x, to.x); x <= std::max(from.x, to.x) + thickness; ++x) {
      const double along =
          std::clamp(((x - from.x) * way.x + (y - from.y) * way.y) / squared_length, 0.0, 1.0);
      const double distance = std::hypot(x - from.x - along * way.x, y - from.y - along * way.y);
      tint(picture, x, y, colour, (thickness + 1) / 2 - distance);
    }
  }
}

pskel::Array<double, 2> resample(const pskel::Array<double, 2>& grid, int side) {
  pskel::Array<double, 2> square(side, side);
  for (int y = 0; y < side; ++y) {
    const double down = (y + 0.5) / side * (grid.height() - 1);
    const int top = static_cast<int>(down);
    for (int x = 0; x < side; ++x) {
      const double across = (x + 0.5) / side * (grid.width() - 1);
      const int left = static_cast<int>(across);
      const auto row = [&](int at) {
        return std::lerp(grid(left, at), grid(left + 1, at), across - left);
      };
      square(x, y) = std::lerp(row(top), row(top + 1), down - top);
    }
  }
  return square;
}

void draw_contours(Picture& picture, Place corner, const pskel::Array<double, 2>& levels,
                   pskel::Rgb8 colour, double strength) {
  for (int y = 1; y + 1 < levels.height(); ++y) {
    for (int x = 1; x + 1 < levels.width(); ++x) {
      const double slope =
          std::hypot(levels(x + 1, y) - levels(x - 1, y), levels(x, y + 1) - levels(x, y - 1)) / 2;
      if (!(slope > 0 && slope < 0.3)) continue;  // Lines so close would run together.
      const double pixels_away = std::abs(levels(x, y) - std::round(levels(x, y))) / slope;
      tint(picture, corner.x + x, corner.y + y, colour,
           strength * std::min(1.2 - pixels_away, 1.0));
    }
  }
}

}  // namespace app
