// The tuning table of the CPU's kernels and copies. Their plans have theirs in planning/.
#pragma once

#include <array>

#include "pskel/containers/mask.hpp"

namespace pskel::detail {

inline constexpr Index cache_line_bytes = 64;

// The cells of a row that are updated as one: enough to fill a vector of 512 bits.
constexpr Index vector_cells_of(std::size_t cell_bytes, bool sums_entries) {
  return cell_bytes == 1 || sums_entries ? 64 : cell_bytes == 2 ? 32 : 16;
}

// Rows that are updated together share their loads, which bound a light functor's speed. With
// AVX2, pairs gave 2D heat and Cahn and Hilliard's equation three tenths more, and 3D heat a tenth.
constexpr int rows_together_of(int rank, std::size_t cell_bytes, int mask_points) {
  return rank > 1 && cell_bytes <= 8 && mask_points <= 27 ? 2 : 1;
}

// The cells beside a face that are copied out together, with their halo. Past so many bytes, the
// mask is so wide that it is cheaper to apply the boundary at each read.
inline constexpr Point apron_tile{1024, 8, 1};
inline constexpr double most_apron_bytes = 16 << 20;

// A pipeline's temporaries are worked out for a block of cells at a time, and so again at its
// edges. These are a block's rows and planes by rank, and the bytes of its rows, which stay in the
// second cache. Beside a face of x, its apron is wide enough for a vector.
inline constexpr std::array<Point, 3> pipeline_block{{{0, 1, 1}, {0, 32, 1}, {0, 16, 8}}};
inline constexpr Index pipeline_row_bytes = 8192;
inline constexpr Index least_pipeline_row = 512;
inline constexpr Index pipeline_apron_columns = 16;

// A leaning tile's front, and its bands, go across an axis only if that has so many cells.
inline constexpr Index least_leaning_extent = 16;

// How often a band looks at the one before it, before it lets other threads have its core.
inline constexpr Index spins_before_yielding = 256;

// A thread of a map or a fold takes a stretch of cells at a time, and a fold's tree ends in leaves.
// Neither depends on the count of threads, so the tree and its rounding do not.
inline constexpr Index stretch_cells = 32'768;
inline constexpr Index leaf_cells = 128;

// Where the order does not matter, a fold keeps so many totals side by side, and its leaves are
// larger.
inline constexpr int fold_lanes = 64;
inline constexpr Index lane_leaf_cells = 2048;

// How far ahead a fold prefetches. A sum on Zen 5 gained a third, at any distance from 1 to 8 KiB.
inline constexpr Index fold_lookahead_bytes = 4096;

// The cells of a product that are updated before their dot product, within the second cache.
inline constexpr Index product_tile_cells = 16'384;

// A scan takes so many lines side by side. Along x it takes the least, in tiles of so many columns.
inline constexpr Index least_scan_lanes = 32;
inline constexpr Index most_scan_lanes = 2048;
inline constexpr Index scan_tile_columns = 256;

// Threads share a copy in pieces of this size, if it has more than eight.
inline constexpr Index copy_piece_bytes = 1 << 20;

// An odd number of lines between two grids keeps their cells from sharing the cache's sets.
inline constexpr std::size_t lines_between_grids = 69;

}  // namespace pskel::detail
