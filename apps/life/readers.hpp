// The reader of each format, and what they share.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/lines.hpp"
#include "life/pattern.hpp"

namespace life {

using pskel::detail::Lines;

// Each takes lines that have not yet been advanced.
Pattern read_rle(Lines lines);
Pattern read_cells(Lines lines);
Pattern read_life_105(Lines lines);
Pattern read_life_106(Lines lines);

// "x = 3, ...".
bool is_rle_header(std::string_view line);

// Takes an integer off the front of `rest`, with the blanks around it.
std::optional<int> take_integer(std::string_view& rest);

// As parse_rule, but its error names the line.
Rule read_rule(const Lines& lines, std::string_view words);

}  // namespace life
