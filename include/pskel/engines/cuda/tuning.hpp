// Which kernels are compiled for a rule.
#pragma once

#include <cstddef>
#include <initializer_list>

#include "pskel/containers/mask.hpp"
#include "pskel/engines/cuda/layout.hpp"

namespace pskel::detail {

constexpr int words_of(std::size_t bytes) { return static_cast<int>((bytes + 3) / 4); }

// What the choice of kernels depends on.
struct RuleSize {
  int rank;
  int cell_bytes;
  int field_words;  // The registers that one cell of every field takes.
  bool sums_entries;
  Footprint mask = {};  // It has no points if it is made at run time.

  constexpr int words() const { return words_of(cell_bytes); }
  constexpr int radius() const { return mask.radius(); }
};

constexpr int direct_run(RuleSize size) {
  if (size.mask.points == 0) return size.sums_entries ? 8 : 1;
  if (size.words() > 4 || size.mask.points > 49) return 1;
  return size.words() == 1 && size.mask.points <= 9 ? 8 : 4;
}

constexpr int direct_blocks(RuleSize size) {
  return size.words() > 16 ? 1 : size.mask.points <= 18 / size.words() ? 4 : 2;
}

constexpr int tile_run(RuleSize size) {
  if (size.rank == 1) return 1;
  return size.rank == 3 ? smaller(direct_run(size), 4) : direct_run(size);
}

// Roughly how many registers a lane needs for its cells.
constexpr int strip_registers(RuleSize size, StripShape shape) {
  const int radius = size.radius();
  const int sideways = size.mask.is_star ? 0 : 2 * radius;
  const int own = shape.lane_cells * shape.lane_rows;
  const int slice = (shape.lane_cells + sideways) * (size.rank == 3 ? shape.lane_rows + sideways : 1);
  const int kept = shape.unroll > 1 ? 2 * radius + 1 : 2 * radius;
  const int fields = size.rank == 2 ? (shape.depth * radius + shape.ahead) * own * size.field_words : 0;
  return (shape.depth * kept * slice + (shape.ahead + 1) * own) * size.words() + fields;
}

// The most cells, up to `most`, that fill 16-byte loads.
constexpr int group_cells(RuleSize size, int most) {
  int cells = 1;
  while (cells < most && cells * size.cell_bytes % 16 != 0) cells *= 2;
  return cells;
}

constexpr StripShape line_shape(RuleSize size) {
  int cells = 32;
  while (cells > 0 && (cells + 2 * size.radius()) * (size.words() + size.field_words) > 80) cells /= 2;
  const int depth = 2 * cells / larger(size.radius(), 1);
  return depth < 2 ? StripShape{} : StripShape{depth, cells, group_cells(size, cells), 1, 1, 4};
}

constexpr StripShape plane_shape(RuleSize size, int most_depth) {
  const int span = 2 * size.radius() + 1;
  const int cells = size.cell_bytes < 4 ? 8 : size.words() <= 2 ? 4 : size.words() <= 9 ? 2 : 1;
  for (const int depth : {16, 12, 8, 6, 4, 3, 2}) {
    const StripShape shape{depth, cells, group_cells(size, cells), size.radius() == 1 && size.words() <= 2 ? 3 : 1, span};
    if (depth <= most_depth && strip_registers(size, shape) <= 226 && shape.margin(size.radius()) <= 4 * cells) {
      return shape;
    }
  }
  return {};
}

constexpr StripShape volume_shape(RuleSize size, int most_depth) {
  if (size.radius() > 2 || size.words() > 2) return {};
  const int cells = 4 / size.words();
  for (const int depth : {4, 3, 2}) {
    const StripShape shape{depth, cells, group_cells(size, cells), 1, 1, 8, size.mask.is_star ? 4 : 2, 16};
    if (depth <= most_depth && strip_registers(size, shape) <= 180) return shape;
  }
  return {};
}

// Number 0 is the deepest that fits a lane's registers. Number 1 is for short runs.
constexpr StripShape strip_shape(RuleSize size, int number) {
  if (size.mask.points == 0 || size.mask.points > 49) return {};
  if (size.rank == 1) return number == 0 ? line_shape(size) : StripShape{};
  const auto shape_within = [&](int most_depth) {
    return size.rank == 2 ? plane_shape(size, most_depth) : volume_shape(size, most_depth);
  };
  const StripShape deep = shape_within(16);
  return number == 0 ? deep : shape_within(smaller(deep.depth / 2, 4));
}

}  // namespace pskel::detail
