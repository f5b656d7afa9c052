// Labels for figures.
#pragma once

#include <string>

#include "support/drawing.hpp"

namespace app {

// Centred on `centre`, in dots of `dot` pixels. A capital is 7 dots high. It throws unless the text
// is printable ASCII.
void draw_label(Picture& picture, Spot centre, std::string text, int dot, pskel::Rgb8 colour);

}  // namespace app
