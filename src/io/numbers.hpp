// Converts cells whose types are known only at run time.
#pragma once

#include <string>

#include "io/formats.hpp"

namespace pskel::detail {

// Reads one number. A long double holds any of them exactly.
using NumberReader = long double (*)(const std::byte* number);
NumberReader reader_for(CellFormat format);

// The same values in another format. Colour becomes its brightness, and grey becomes colour.
// Throws at the first value that does not fit.
Cells convert(const CellsView& cells, CellFormat format);

}  // namespace pskel::detail
