// Turns numbers into pictures, and changes a picture's size.
#pragma once

#include <cstdint>
#include <functional>
#include <pskel/io/files.hpp>
#include <span>

#include "support/size.hpp"

namespace app {

using Picture = pskel::Array<pskel::Rgb8, 2>;
using Painter = std::function<Picture()>;

// The colour that `save` gives to a number so far along its range, from 0 to 1.
pskel::Rgb8 shade(double fraction);

// So far from one colour to the other.
pskel::Rgb8 blend(pskel::Rgb8 from, pskel::Rgb8 to, double fraction);

// From the least finite value to the greatest. It always rises.
template <class Real>
pskel::ColourRange range_of(std::span<const Real> cells);

// A line as a graph, a plane as it is, or a volume's middle plane.
template <class Real>
Picture paint_grid(std::span<const Real> cells, Size size, pskel::ColourRange range);

template <class Real, int Rank>
Picture paint_grid(const pskel::Array<Real, Rank>& grid) {
  return paint_grid(grid.span(), size_of(grid), range_of(grid.span()));
}

// Each pixel becomes a square.
Picture enlarge(const Picture& picture, std::int64_t zoom);

// The largest picture of the same shape that fits.
Picture fit_within(const Picture& picture, int width, int height);

}  // namespace app
