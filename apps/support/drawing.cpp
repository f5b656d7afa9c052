#include "support/drawing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace app {
namespace {

// Seven rows of five dots, each row as the bits of a number.
struct Glyph {
  char letter;
  std::array<std::uint8_t, 7> rows;
};

constexpr Glyph font[] = {{'0', {14, 17, 17, 17, 17, 17, 14}}, {'1', {4, 12, 4, 4, 4, 4, 14}},
                          {'2', {14, 17, 1, 2, 4, 8, 31}},     {'3', {30, 1, 1, 14, 1, 1, 30}},
                          {'4', {17, 17, 17, 31, 1, 1, 1}},    {'5', {31, 16, 30, 1, 1, 17, 14}},
                          {'6', {14, 16, 16, 30, 17, 17, 14}}, {'7', {31, 1, 2, 4, 4, 4, 4}},
                          {'8', {14, 17, 17, 14, 17, 17, 14}}, {'9', {14, 17, 17, 15, 1, 1, 14}},
                          {'A', {14, 17, 17, 31, 17, 17, 17}}, {'B', {30, 17, 17, 30, 17, 17, 30}},
                          {'C', {14, 17, 16, 16, 16, 17, 14}}, {'D', {30, 17, 17, 17, 17, 17, 30}},
                          {'E', {31, 16, 16, 30, 16, 16, 31}}, {'G', {14, 17, 16, 19, 17, 17, 14}},
                          {'I', {14, 4, 4, 4, 4, 4, 14}},      {'J', {1, 1, 1, 1, 1, 17, 14}},
                          {'L', {16, 16, 16, 16, 16, 16, 31}}, {'M', {17, 27, 21, 21, 17, 17, 17}},
                          {'O', {14, 17, 17, 17, 17, 17, 14}}, {'P', {30, 17, 17, 30, 16, 16, 16}},
                          {'R', {30, 17, 17, 30, 20, 18, 17}}, {'S', {15, 16, 16, 14, 1, 1, 30}},
                          {'T', {31, 4, 4, 4, 4, 4, 4}},       {'U', {17, 17, 17, 17, 17, 17, 14}},
                          {'-', {0, 0, 0, 14, 0, 0, 0}},       {' ', {}}};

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

void draw_label(Picture& picture, Spot centre, std::string_view text, int dot, pskel::Rgb8 colour) {
  int left = static_cast<int>(centre.x) - static_cast<int>(text.size()) * 3 * dot;
  const int top = static_cast<int>(centre.y) - 7 * dot / 2;
  for (const char letter : text) {
    const Glyph* const glyph = std::ranges::find(font, letter, &Glyph::letter);
    if (glyph == std::end(font)) throw pskel::Error(std::string("the font has no ") + letter);
    for (int y = 0; y < 7 * dot; ++y) {
      for (int x = 0; x < 5 * dot; ++x) {
        tint(picture, left + x, top + y, colour, glyph->rows[y / dot] >> (4 - x / dot) & 1);
      }
    }
    left += 6 * dot;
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
