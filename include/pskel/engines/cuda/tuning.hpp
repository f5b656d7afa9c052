// Which kernels are compiled for a rule.
#pragma once

#include <cstddef>

#include "pskel/engines/cuda/layout.hpp"

namespace pskel::detail {

// What the choice of kernels depends on.
struct RuleSize {
  int radius;
  bool is_star;
  int cell_bytes;
  int field_words;  // The registers that one cell of every field takes.
};

constexpr int words_of(std::size_t bytes) { return static_cast<int>((bytes + 3) / 4); }

constexpr int direct_run(RuleSize size) {
  const int words = words_of(size.cell_bytes);
  return size.radius > 2 || words > 4 ? 2 : 4;
}

constexpr int strip_registers(RuleSize size, StripShape shape) {
  const int words = words_of(size.cell_bytes);
  const int row = shape.lane_cells + (size.is_star ? 0 : 2 * size.radius);
  const int levels = shape.depth * 2 * size.radius * row * words;
  const int fields = shape.depth * size.radius * shape.lane_cells * size.field_words;
  return levels + fields + (shape.rows_ahead + 1) * shape.lane_cells * (words + size.field_words);
}

constexpr StripShape deep_strip_shape(RuleSize size) {
  const int words = words_of(size.cell_bytes);
  const int lane_cells = size.cell_bytes < 4 ? 8 : words <= 2 ? 4 : words <= 4 ? 2 : 1;
  const int group_cells = size.cell_bytes == 8 ? 2 : size.cell_bytes == 16 ? 1 : lane_cells;
  for (const int depth : {16, 12, 8, 6, 4, 3, 2}) {
    const StripShape shape{depth, lane_cells, group_cells, 1};
    if (strip_registers(size, shape) <= 170 && shape.margin(size.radius) <= 4 * lane_cells) {
      return shape;
    }
  }
  return {};
}

constexpr StripShape shallow_strip_shape(RuleSize size) {
  StripShape shape = deep_strip_shape(size);
  shape.depth = shape.depth >= 12 ? 4 : shape.depth >= 6 ? 3 : 0;
  return shape;
}

}  // namespace pskel::detail
