// Numbers as text, the same in every locale.
#pragma once

#include <string>
#include <string_view>

#include "pskel/io/cell_format.hpp"

namespace pskel::detail {

// Whether `word` is a number, with a decimal point or a decimal comma, or is nan or inf.
bool is_number(std::string_view word);

// Stores the number and returns true, or returns false if `word` is no number. It throws if the
// number does not fit. A floating-point type gets the nearest value that it has.
using NumberParser = bool (*)(std::string_view word, std::byte* number);
NumberParser parser_for(CellFormat format);

// Appends the shortest text that reads back as the same number.
using NumberPrinter = void (*)(const std::byte* number, std::string& line);
NumberPrinter printer_for(CellFormat format);

}  // namespace pskel::detail
