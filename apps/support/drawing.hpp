// Lines and contour maps, for the apps whose picture is a figure.
#pragma once

#include <pskel/containers/array.hpp>

#include "support/picture.hpp"

namespace app {

// In pixels. What lies outside the picture is not drawn.
struct Spot {
  double x;
  double y;
};

void draw_line(Picture& picture, Spot from, Spot to, double thickness, pskel::Rgb8 colour);

// A square of `side` pixels, interpolated between the nodes of `grid`.
pskel::Array<double, 2> resample(const pskel::Array<double, 2>& grid, int side);

// Tints the pixels where `levels`, whose corner lies at `corner`, passes through a whole number.
void draw_contours(Picture& picture, Place corner, const pskel::Array<double, 2>& levels,
                   pskel::Rgb8 colour, double strength);

}  // namespace app
