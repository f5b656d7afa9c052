// Which kernels are compiled for a rule. The rates here were measured on an H100, on grids of about
// 1 GiB, and are multiples of the copy rate.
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
  int stages = 1;
  Footprint mask = {};  // It has no points if it is made at run time.

  constexpr int words() const { return words_of(cell_bytes); }
  constexpr int radius() const { return mask.radius(); }
  constexpr int whole_steps(int levels) const { return levels / stages * stages; }
};

// 2D heat, one step: 0.88 in runs of 4, and 0.90 in runs of 8. A sparse Mask: 0.58, 0.73 and 0.78
// in runs of 4, 8 and 16. D2Q9: 0.31 alone, and 0.37 in pairs.
constexpr int direct_run(RuleSize size) {
  if (size.words() > 16 || size.mask.points > 49) return 1;
  if (size.mask.points == 0)
    return size.sums_entries ? 16 / larger(size.words(), size.cell_bytes < 4 ? 2 : 1) : 1;
  if (size.words() > 2) return 2;
  return size.words() == 1 && size.mask.points <= 9 ? 8 : 4;
}

// 2D heat, one step: 0.77 with no limit on registers. The 3D wave: 0.54 with 2 blocks, 0.58 with 3.
constexpr int direct_blocks(RuleSize size) {
  if (size.words() > 2) return size.words() > 16 ? 1 : 2;
  return size.mask.points <= 9 ? 4 : size.mask.points <= 32 ? 3 : 2;
}

// The rim of a 3D grid is only four cells thick.
constexpr int tile_run(RuleSize size) {
  if (size.rank == 1 || size.words() > 4) return 1;
  return smaller(direct_run(size), size.rank == 3 ? 4 : 8);
}

// Roughly how many registers a lane needs for its cells. Of a large struct, a functor seldom reads
// much sideways.
constexpr int strip_registers(RuleSize size, StripShape shape) {
  const int radius = size.radius();
  const int sideways = size.mask.is_star || size.words() > 2 ? 0 : 2 * radius;
  const int own = shape.lane_cells * shape.lane_rows;
  const int slice =
      (shape.lane_cells + sideways) * (size.rank == 3 ? shape.lane_rows + sideways : 1);
  const int kept = shape.unroll > 1 ? 2 * radius + 1 : 2 * radius;
  const int fields =
      size.rank == 2 ? (shape.depth * radius + shape.ahead) * own * size.field_words : 0;
  return (shape.depth * kept * slice + (shape.ahead + 1) * own) * size.words() + fields;
}

// The most cells, up to `most`, that fill 16-byte loads.
constexpr int group_cells(RuleSize size, int most) {
  int cells = 1;
  while (cells < most && cells * size.cell_bytes % 16 != 0) cells *= 2;
  return cells;
}

// Heat: 14.8 with 16 cells a lane, 15.6 with 32, and 17.2 with 64 and twice the code.
constexpr StripShape line_shape(RuleSize size) {
  int cells = 32;
  while (cells > 0 && (cells + 2 * size.radius()) * (size.words() + size.field_words) > 80)
    cells /= 2;
  const int depth = size.whole_steps(2 * cells / larger(size.radius(), 1));
  return depth < 2 ? StripShape{} : StripShape{depth, cells, group_cells(size, cells)};
}

// Heat: 8.0 at depth 12, 8.5 at 16 and 7.1 at 20; at 16, 7.5 with one row ahead, and 8.3 with no
// prefetch. 5 x 5 weights: 2.0 with one row ahead, and 2.1 with five. Life: 0.96 at depth 4, and
// no more at 8. D2Q9: 2.8 with one cell a lane, 1.7 with two, and 2.2 with prefetch.
constexpr StripShape plane_shape(RuleSize size, int most_depth) {
  const int span = 2 * size.radius() + 1;
  if (span == 3 && size.field_words == 0 && most_depth >= 10 && size.stages <= 2) {
    // Unrolling twice leaves room for more. Heat in doubles: 7.4, against 6.6 by the rule below.
    if (size.cell_bytes == 8 && size.mask.is_star) {
      return {
          .depth = 10, .lane_cells = 4, .group_cells = 2, .ahead = 2, .unroll = 2, .prefetch = 2};
    }
    // 3 x 3 weights: 6.1, against 5.6.
    if (size.cell_bytes == 4 && !size.mask.is_star) {
      return {
          .depth = 8, .lane_cells = 8, .group_cells = 4, .ahead = 2, .unroll = 2, .prefetch = 2};
    }
  }
  const bool is_small = size.words() <= 2;
  const int cells = size.cell_bytes < 4 ? 8 : is_small ? 4 : size.words() <= 4 ? 2 : 1;
  if (size.cell_bytes < 4) most_depth = smaller(most_depth, 4);
  for (const int levels : {16, 12, 8, 6, 4, 3, 2}) {
    const int depth = size.whole_steps(levels);
    const StripShape shape{.depth = depth,
                           .lane_cells = cells,
                           .group_cells = group_cells(size, cells),
                           .ahead = is_small && span <= 5 ? span : 1,
                           .unroll = span,
                           .prefetch = is_small ? 2 : 0};
    if (depth <= most_depth && strip_registers(size, shape) <= 226 &&
        shape.margin(size.radius()) <= 4 * cells) {
      return shape;
    }
  }
  return {};
}

// Heat: 2.37 at depth 4, 1.9 at depth 5 or with five rows a lane, where it spills, and 2.26 with no
// prefetch. Unrolling, square tiles, and stores that pass the cache by, each gave no more.
constexpr StripShape volume_shape(RuleSize size, int most_depth) {
  if (size.radius() > 2 || size.words() > 2) return {};
  if (size.field_words > 0) most_depth = smaller(most_depth, 2);  // At 4 it spills, and halves.
  const int cells = 4 / size.words();
  for (const int levels : {4, 3, 2}) {
    const int depth = size.whole_steps(levels);
    const StripShape shape{.depth = depth,
                           .lane_cells = cells,
                           .group_cells = cells,
                           .warps = 8,
                           .lane_rows = 4,
                           .prefetch = 1};
    if (depth <= most_depth && strip_registers(size, shape) <= 200) return shape;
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
