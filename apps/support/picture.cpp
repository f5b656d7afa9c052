#include "support/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace app {
namespace {

using pskel::Rgb8;

constexpr int shades = 256;

// Each shade, and last the colour of NaN.
std::array<Rgb8, shades + 1> make_palette() {
  pskel::Array<float, 1> ramp(shades + 1);
  std::iota(ramp.begin(), ramp.end(), 0.5F);
  ramp(shades) = NAN;
  const pskel::Array<Rgb8, 1> colours = pskel::paint(ramp, {0, shades});
  std::array<Rgb8, shades + 1> palette{};
  std::ranges::copy(colours, palette.begin());
  return palette;
}

// The source's indices that one of `count` equal parts covers: at least one.
std::pair<int, int> part_of(std::int64_t extent, int part, int count) {
  const auto first = static_cast<int>(extent * part / count);
  return {first, std::max(first + 1, static_cast<int>(extent * (part + 1) / count))};
}

template <class Real>
Picture paint_graph(std::span<const Real> cells, pskel::ColourRange range) {
  constexpr int margin = 24;
  Picture picture(1280, 480);
  picture.fill({24, 24, 32});
  for (int x = 0; x < picture.width() && !cells.empty(); ++x) {
    const auto [first, end] = part_of(std::ssize(cells), x, picture.width());
    const double value = *std::max_element(cells.begin() + first, cells.begin() + end);
    for (int y = 0; y < picture.height(); ++y) {
      const double level = (picture.height() - margin - y) / (picture.height() - 2.0 * margin);
      if (range.low + level * (range.high - range.low) <= value)
        picture(x, y) = shade(0.2 + 0.8 * level);
    }
  }
  return picture;
}

}  // namespace

Rgb8 shade(double fraction) {
  static const std::array<Rgb8, shades + 1> palette = make_palette();
  if (std::isnan(fraction)) return palette.back();
  return palette[static_cast<int>(std::clamp(fraction * shades, 0.0, shades - 1.0))];
}

Rgb8 blend(Rgb8 from, Rgb8 to, double fraction) {
  const double share = fraction > 0 ? std::min(fraction, 1.0) : 0;
  const auto mix = [share](int start, int end) {
    return static_cast<std::uint8_t>(std::lrint(start + share * (end - start)));
  };
  return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

template <class Real>
pskel::ColourRange range_of(std::span<const Real> cells) {
  Real low = INFINITY;
  Real high = -INFINITY;
  for (const Real value : cells) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > high) return {0, 1};
  return {low, low < high ? high : low + std::max(1.0, std::abs(double{low}))};
}

template <class Real>
Picture paint_grid(std::span<const Real> cells, Size size, pskel::ColourRange range) {
  if (size.rank == 1) return paint_graph(cells, range);
  if (cells.empty()) throw pskel::Error("an empty grid has no picture");
  Picture picture(size.width, size.height);
  const Real* value = cells.data() + picture.size() * (size.depth / 2);
  const double scale = 1 / (range.high - range.low);
  for (Rgb8& pixel : picture) pixel = shade((*value++ - range.low) * scale);
  return picture;
}

template pskel::ColourRange range_of(std::span<const float>);
template pskel::ColourRange range_of(std::span<const double>);
template Picture paint_grid(std::span<const float>, Size, pskel::ColourRange);
template Picture paint_grid(std::span<const double>, Size, pskel::ColourRange);

Picture enlarge(const Picture& picture, std::int64_t zoom) {
  if (zoom == 1) return picture;
  if (zoom > std::numeric_limits<int>::max() / std::max(picture.width(), picture.height())) {
    throw pskel::Error("--zoom makes the picture too large");
  }
  Picture large(picture.width() * zoom, picture.height() * zoom);
  Rgb8* pixel = large.data();
  for (int y = 0; y < large.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x)
      pixel = std::fill_n(pixel, zoom, picture(x, y / zoom));
  }
  return large;
}

Picture fit_within(const Picture& picture, int width, int height) {
  const double scale = std::min(1.0 * width / picture.width(), 1.0 * height / picture.height());
  const auto scaled = [scale](int extent) { return std::max(1L, std::lround(extent * scale)); };
  Picture fitted(scaled(picture.width()), scaled(picture.height()));
  for (int y = 0; y < fitted.height(); ++y) {
    const auto [top, bottom] = part_of(picture.height(), y, fitted.height());
    for (int x = 0; x < fitted.width(); ++x) {
      const auto [left, right] = part_of(picture.width(), x, fitted.width());
      pskel::Rgb<std::int64_t> total{};
      for (int row = top; row < bottom; ++row) {
        for (const Rgb8 pixel : std::span(&picture(left, row), right - left)) {
          total = {total.red + pixel.red, total.green + pixel.green, total.blue + pixel.blue};
        }
      }
      const std::int64_t count = std::int64_t{bottom - top} * (right - left);
      const auto mean = [count](std::int64_t sum) {
        return static_cast<std::uint8_t>((sum + count / 2) / count);
      };
      fitted(x, y) = {mean(total.red), mean(total.green), mean(total.blue)};
    }
  }
  return fitted;
}

}  // namespace app
