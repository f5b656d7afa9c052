// The tuning table of the GPU's kernels: which are compiled for a rule, and their blocks. Plans
// have theirs in planning/. A rate here is the cells a second on an H100, on a grid of about 1 GiB,
// over those of a plain copy of that grid. So 1 is the limit of one step a pass.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>

#include "pskel/containers/mask.hpp"
#include "pskel/engines/cuda/layout.hpp"

namespace pskel::detail {

// The threads of a block, by kernel.
inline constexpr int direct_threads = 256;
inline constexpr int most_tile_threads = 512;
inline constexpr int pipeline_threads = 256;
inline constexpr int scan_threads = 256;
inline constexpr int probe_threads = 128;
inline constexpr int cellwise_threads = 256;

// How many of those lie along x in the direct kernel. Under a large mask a warp at a face is slow,
// and its whole block waits for it. With blocks one warp wide, a 5 x 5 median gained 3%.
constexpr int direct_width(int rank, int mask_points) {
  return rank == 1 ? direct_threads : rank == 3 ? 64 : mask_points > 9 ? warp_lanes : 128;
}

// The bytes of an input that one thread takes. A fold's takes more, to outweigh folding the
// threads.
inline constexpr std::size_t map_thread_bytes = 16;
inline constexpr std::size_t fold_thread_bytes = 64;

// The tile kernel's blocks on a multiprocessor, and the cells that a thread loads or stores at
// once.
template <std::size_t CellBytes>
inline constexpr int tile_blocks = CellBytes <= 8 ? 2 : 1;
constexpr int copy_segment_of(int rank, std::size_t cell_bytes) {
  return rank == 1 || cell_bytes > 8 ? 1 : 8;
}

// A mended tile is as wide as its two halos, but no less than this, or there would be many to
// search.
inline constexpr Index least_mended_side = 8;

constexpr int words_of(std::size_t bytes) { return static_cast<int>((bytes + 3) / 4); }

// What the choice of kernels depends on.
struct RuleSize {
  int rank;
  int cell_bytes;
  int field_words;  // The registers that one cell of every field takes.
  bool sums_entries;
  int stages = 1;
  bool has_ghost = false;
  Footprint mask = {};  // It has no points if it is made at run time.

  // For the volume kernels, which need a mask known at compile time, and neither a `ghost` nor a
  // pipeline.
  bool may_take_volumes = false;
  bool is_split = false;
  int narrowest_bytes = 0;             // Among the words.
  Footprint reads = {};                // It encloses the masks of the stages.
  std::array<int, 6> step_reach = {};  // Their sum.
  int shown_bytes = 0;  // The most of a cell that one stage may read away from the centre.

  constexpr int words() const { return words_of(cell_bytes); }
  constexpr int radius() const { return mask.radius(); }
  constexpr int whole_steps(int levels) const { return levels / stages * stages; }
  constexpr bool suits_columns() const {
    return may_take_volumes && (reads.is_star || reads.reach[4] + reads.reach[5] == 0);
  }
};

// The cells that a thread of the direct kernel updates. One step of 2D heat ran at 0.88 with 4, and
// 0.90 with 8. A sparse Mask ran at 0.58, 0.73 and 0.78 with 4, 8 and 16, and D2Q9 at 0.31 and 0.37
// with 1 and 2.
constexpr int direct_segment(RuleSize size) {
  if (size.words() > 16 || size.mask.points > 49) return 1;
  if (size.mask.points == 0)
    return size.sums_entries ? 16 / larger(size.words(), size.cell_bytes < 4 ? 2 : 1) : 1;
  if (size.words() > 2) return 2;
  return size.words() == 1 && size.mask.points <= 9 ? 8 : 4;
}

// The direct kernel's blocks on a multiprocessor, which limits its registers. With no limit, one
// step of 2D heat fell to 0.77. The 3D wave ran at 0.54 with 2 blocks, and 0.58 with 3.
constexpr int direct_blocks(RuleSize size) {
  if (size.words() > 2) return size.words() > 16 ? 1 : 2;
  if (size.sums_entries) return 5;  // A sparse Mask ran at 0.66 with 4, and 0.78 with 5.
  return size.mask.points <= 9 ? 4 : size.mask.points <= 32 ? 3 : 2;
}

// The cells that a thread of the tile kernel updates. A 3D grid's rim is only four cells thick.
constexpr int tile_segment(RuleSize size) {
  if (size.rank == 1 || size.words() > 4) return 1;
  return smaller(direct_segment(size), size.rank == 3 ? 4 : 8);
}

// Roughly how many registers a lane needs for its cells in 2D. A functor seldom reads much of a
// large struct sideways, so those neighbours are not counted.
constexpr int strip_registers(RuleSize size, StripShape shape) {
  const int radius = size.radius();
  const int sideways = size.mask.is_star || size.words() > 2 ? 0 : 2 * radius;
  const int own = shape.lane_cells;
  const int kept = shape.unroll > 1 ? 2 * radius + 1 : 2 * radius;
  const int fields = (halo_width(radius, shape.levels) + shape.ahead) * own * size.field_words;
  return (shape.levels * kept * (own + sideways) + (shape.ahead + 1) * own) * size.words() + fields;
}

// The most cells, up to `most`, that fill 16-byte loads.
constexpr int group_cells(RuleSize size, int most) {
  int cells = 1;
  while (cells < most && cells * size.cell_bytes % 16 != 0) cells *= 2;
  return cells;
}

// 1D heat ran at 14.8 with 16 cells a thread, 15.6 with 32, and 17.2 with 64. We take 32, since 64
// doubles the code. The halo takes the first two lanes of a warp, and the last two.
constexpr StripShape line_shape(RuleSize size) {
  int cells = 32;
  while (cells > 0 && (cells + 2 * size.radius()) * (size.words() + size.field_words) > 80)
    cells /= 2;
  const int levels = size.whole_steps(2 * cells / larger(size.radius(), 1));
  return levels < 2 ? StripShape{} : StripShape{levels, cells, group_cells(size, cells)};
}

// The most levels whose rows fit a thread's registers, in 2D.
// - Heat ran at 8.0 with 12 levels, 8.5 with 16, and 7.1 with 20. With 16, it fell to 7.5 when
//   loading one row ahead in place of three, and to 8.3 with no prefetch.
// - 5 x 5 weights ran at 2.0 when loading one row ahead, and 2.1 with five.
// - Heat gained nothing by asynchronous loads. With 12 levels it ran at 7.2 with 6 cells a thread,
//   and at 6.4 with 8.
// - Life, in bytes, ran at 1.13 with 4 levels, 1.30 with 6, and 1.27 with 8. It gained 3% by
//   loading one row ahead, and lost 12% with 16 cells a thread.
// - D2Q9 ran at 2.8 with one cell a thread. It fell to 1.7 with two, and to 2.2 with prefetch.
constexpr StripShape plane_shape(RuleSize size, int most_levels) {
  const int span = 2 * size.radius() + 1;
  if (span == 3 && size.field_words == 0 && most_levels >= 10 && size.stages <= 2) {
    // Unrolling by two rows, and not three, frees registers for more levels or cells. Heat in
    // doubles ran at 7.4 with this shape, and at 6.6 with the general one below.
    if (size.cell_bytes == 8 && size.mask.is_star) {
      return {
          .levels = 10, .lane_cells = 4, .group_cells = 2, .ahead = 2, .unroll = 2, .prefetch = 2};
    }
    // 3 x 3 weights ran at 6.1 with this shape, and at 5.6 with the general one.
    if (size.cell_bytes == 4 && !size.mask.is_star) {
      return {
          .levels = 8, .lane_cells = 8, .group_cells = 4, .ahead = 2, .unroll = 2, .prefetch = 2};
    }
  }
  const bool is_small = size.words() <= 2;
  const int cells = size.cell_bytes < 4 ? 8 : is_small ? 4 : size.words() <= 4 ? 2 : 1;
  if (size.cell_bytes < 4) most_levels = smaller(most_levels, 6);
  for (const int listed : {16, 12, 8, 6, 4, 3, 2}) {
    const int levels = size.whole_steps(listed);
    const StripShape shape{.levels = levels,
                           .lane_cells = cells,
                           .group_cells = group_cells(size, cells),
                           .ahead = is_small && size.cell_bytes > 1 && span <= 5 ? span : 1,
                           .unroll = span,
                           .prefetch = is_small ? 2 : 0};
    if (levels <= most_levels && strip_registers(size, shape) <= 226 &&
        shape.margin(size.radius()) <= 4 * cells) {
      return shape;
    }
  }
  return {};
}

// The same in 3D, where the kernel of number 0 is only for grids with no walls.
// - Periodic heat ran at 3.7 with 5 levels, and at 3.1 with no unrolling. Code for walls leaves no
//   room for the fifth level.
// - With mirrors it ran at 2.9 with 4 levels. Unrolled, or by 5 levels and a rim, it ran at 2.7. On
//   256^3 those three gave 2.2, 1.8 and 1.3.
// - Doubles ran at 2.8 unrolled, and otherwise at 2.3, since registers spill.
// - On an H200, a loop with no code for walls gave doubles 6% to 15%, and floats nothing.
// - 27 weights ran at 1.3 with a rim, and at 1.1 with code for walls.
constexpr StripShape stack_shape(RuleSize size, int number) {
  if (size.radius() > 2 || size.words() > (size.mask.is_star ? 2 : 1)) return {};
  if (size.suits_columns() && size.field_words > 0) return {};
  const int cells = 4 / size.words();
  const bool wraps = size.field_words == 0;
  StripShape shape{.levels = size.whole_steps(2),
                   .lane_cells = cells,
                   .group_cells = cells,
                   .ahead = 2,
                   .warps = 8,
                   .lane_rows = 4,
                   .wraps = wraps,
                   .takes_walls = wraps && size.mask.is_star && !size.has_ghost};
  if (number == 2) return shape;

  const int levels = number == 0 ? 5 : size.whole_steps(4);
  if (!wraps || !size.mask.is_star || size.radius() > 1 || levels <= shape.levels) return {};
  shape.levels = levels;
  shape.lane_rows = 5;
  shape.unroll = number == 0 || size.words() == 2 ? 3 : 1;
  shape.skips_walls = size.words() == 2;
  if (number == 1) return shape;

  if (!shape.takes_walls || size.stages > 1 || size.cell_bytes != 4) return {};
  shape.ahead = 3;
  shape.takes_walls = false;
  return shape;
}

// Kernel 0 has the most levels that fit. The others have fewer, and serve short runs too.
constexpr StripShape strip_shape(RuleSize size, int number) {
  if (size.mask.points == 0 || size.mask.points > 49) return {};
  if (size.rank == 3) return stack_shape(size, number);
  if (number >= size.rank) return {};
  if (size.rank == 1) return line_shape(size);
  const StripShape first = plane_shape(size, 16);
  return number == 0 ? first : plane_shape(size, smaller(first.levels / 2, 4));
}

// Every GPU has so much shared memory for a block.
inline constexpr int most_pipeline_bytes = 64 << 10;

// The pipeline kernel's tile. It shrinks along its longest axis until the temporaries fit, if they
// ever do.
template <class BytesFor>
constexpr IntPoint pipeline_tile(int rank, const BytesFor& bytes_for) {
  IntPoint tile = rank == 1   ? IntPoint{1024, 1, 1}
                  : rank == 2 ? IntPoint{32, 16, 1}
                              : IntPoint{32, 8, 8};
  while (bytes_for(tile) > most_pipeline_bytes && tile.volume() > warp_lanes) {
    const int axis = tile.x > 2 * larger(tile.y, tile.z) ? 0 : tile.y > tile.z ? 1 : 2;
    tile = tile.with(axis, tile[axis] / 2);
  }
  return tile;
}

constexpr int pipeline_blocks(RuleSize size) { return size.words() <= 4 ? 3 : 2; }

// A scan's tile has so many cells of each line, within 40 KiB of shared memory. With fewer than one
// for each thread, there is no tile.
constexpr int scan_columns_of(std::size_t cell_bytes) {
  int columns = 64;
  while (columns > 0 && warp_lanes * (columns + 1) * cell_bytes > 40 << 10) columns /= 2;
  return columns * warp_lanes >= scan_threads ? columns : 0;
}

}  // namespace pskel::detail
