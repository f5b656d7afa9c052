// What pskel-cavity makes of a flow. Row 0 is at the bottom, and the lid's speed is 1.
#pragma once

#include <pskel/containers/array.hpp>

#include "support/picture.hpp"

namespace cavity {

struct Velocity {
  double u;
  double v;
};

using Flow = pskel::Array<Velocity, 2>;

// The speed in colour, under streamlines, with the lid at the top.
app::Picture paint(const Flow& flow);

// The plane of u, and then that of v.
pskel::Array<float, 3> planes_of(const Flow& flow);

// Rows of a position from 0 to 1, u there on the upright centre line, and v on the level one.
pskel::Array<float, 2> profiles_of(const Flow& flow);

}  // namespace cavity
