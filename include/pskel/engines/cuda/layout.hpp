// How the work of a pass is divided among a kernel's blocks. The host fills these in.
#pragma once

#include "pskel/engines/tiling.hpp"

namespace pskel::detail {

inline constexpr int warp_lanes = 32;

// The fused kernels count in ints, which are faster on a GPU. The planner sees that they suffice.
using IntPoint = BasicPoint<int>;
using IntBox = BasicBox<int>;
using IntTiling = BasicTiling<int>;

PSKEL_INLINE Point widen(IntPoint point) { return {point.x, point.y, point.z}; }

// For the direct kernel. Blocks are numbered along one line, since a launch's other two
// dimensions end at 65,535.
struct DirectLayout {
  BasicPoint<unsigned> blocks;
  Box inner;  // The target's cells that may be read with no boundary and no checks.
};

// For the tile kernel: the whole grid or the sides of its rim, with a tile for each block.
struct TileLayout {
  IntTiling regions[6] = {};
  int block_count = 0;
  int buffer_cells = 0;  // Room for the largest tile with its halo.
  IntBox present;
  IntBox updated;
};

// For the strip kernels: the interior, in tiles. A warp takes each, or in rank 3 a block.
struct StripLayout {
  IntTiling tiles;
  bool aligned;  // Whether every row of every layer allows the widest loads and stores.
};

// What a strip kernel is compiled for.
struct StripShape {
  int levels = 0;
  int lane_cells = 1;   // How many neighbouring cells of a row each lane holds.
  int group_cells = 1;  // How many of them are loaded or stored at once.
  int ahead = 1;        // How many rows, or planes, are being loaded while one is used.
  int unroll = 1;       // Unrolling by the mask's span saves moves, but takes more registers.
  int warps = 4;        // In a block.
  int lane_rows = 1;    // Rank 3: how many rows of a plane each lane holds.
  int prefetch = 0;     // How many more rows, or planes, are on their way to the L2 cache.

  PSKEL_FN constexpr int threads() const { return warps * warp_lanes; }
  PSKEL_FN constexpr int tiles_in_block(int rank) const { return rank == 3 ? 1 : warps; }
  PSKEL_FN constexpr int width() const { return warp_lanes * lane_cells; }
  PSKEL_FN constexpr int height() const { return warps * lane_rows; }

  // The halo at each side of a strip, widened to whole groups.
  PSKEL_FN constexpr int margin(int radius) const {
    return (halo_width(radius, levels) + group_cells - 1) / group_cells * group_cells;
  }

  // Rank 3: each thread shows its neighbours its first and last rows of each level, in two buffers.
  PSKEL_FN constexpr int shared_cells(int radius) const {
    return 2 * 2 * halo_width(radius, levels) * threads() * lane_cells;
  }
};

}  // namespace pskel::detail
