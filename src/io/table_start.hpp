// Finds where a table's numbers begin, below its titles and headers.
#pragma once

#include <cstddef>
#include <optional>

#include "io/lines.hpp"

namespace pskel::detail {

struct TableStart {
  Lines lines;  // At the first row.
  char separator;
  std::size_t width;
};

// Nothing if there are no numbers. It throws if a line that it would pass over may be a row.
std::optional<TableStart> find_table_start(const Lines& top);

}  // namespace pskel::detail
