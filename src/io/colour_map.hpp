// Turns numbers into a picture.
#pragma once

#include <optional>

#include "io/formats.hpp"
#include "pskel/io/files.hpp"

namespace pskel::detail {

// Rgb8 cells, dark for low values and bright for high ones, and cyan for NaN. A complex number
// shows its magnitude. With no range, the map spans the finite values.
Cells paint(const CellsView& cells, std::optional<ColourRange> range);

}  // namespace pskel::detail
