// How the work of a pass is divided among a kernel's blocks. The host fills these in.
#pragma once

#include "pskel/containers/geometry.hpp"

namespace pskel::detail {

inline constexpr int warp_lanes = 32;

// The fused kernels count in ints, which are faster on a GPU. The planner sees that they suffice.
struct Rectangle {
  int left;
  int top;
  int right;
  int bottom;

  PSKEL_INLINE int width() const { return right - left; }
  PSKEL_INLINE int height() const { return bottom - top; }
  PSKEL_INLINE Box box() const { return {{left, top, 0}, {right, bottom, 1}}; }
  PSKEL_INLINE Rectangle grown(int margin) const {
    return {left - margin, top - margin, right + margin, bottom + margin};
  }
  PSKEL_INLINE Rectangle within(const Rectangle& other) const {
    return {larger(left, other.left), larger(top, other.top), smaller(right, other.right),
            smaller(bottom, other.bottom)};
  }
  PSKEL_INLINE bool contains(int x, int y) const {
    return x >= left && x < right && y >= top && y < bottom;
  }
};

PSKEL_INLINE Rectangle rectangle_of(const Box& box) {
  const auto narrow = [](Index value) {
    return static_cast<int>(larger<Index>(-INT32_MAX, smaller<Index>(value, INT32_MAX)));
  };
  return {narrow(box.begin.x), narrow(box.begin.y), narrow(box.end.x), narrow(box.end.y)};
}

// For the direct kernel. Blocks are numbered along one line, since a launch's other two
// dimensions end at 65,535.
struct DirectLayout {
  unsigned blocks_across;
  unsigned blocks_down;
};

inline constexpr int direct_threads = 256;

// For the tile kernel: up to four rectangles, each cut into tiles, one for each block.
struct TileLayout {
  struct Region {
    Rectangle cells;
    int tile_width;
    int tile_height;
    int tiles_across;
    int first_block;
  };

  Region regions[4];
  int region_count;
  int block_count;
  int buffer_cells;  // Room for the largest tile with its halo.
  Rectangle present;
  Rectangle updated;
};

inline constexpr int tile_warps = 8;

// For the strip kernel: one rectangle, cut into strips and those into pieces, one for each warp.
struct StripLayout {
  Rectangle cells;
  int strips;
  int piece_rows;
  bool aligned;  // Whether every row of every layer allows the widest loads and stores.
};

inline constexpr int strip_warps = 2;

// What a strip kernel is compiled for.
struct StripShape {
  int depth;
  int lane_cells;   // How many neighbouring cells of a row each lane holds.
  int group_cells;  // How many of them are loaded or stored at once.
  int rows_ahead;   // How many rows are being loaded while one is used.

  // The columns at each side of a strip that go wrong for want of neighbours, in whole groups.
  PSKEL_FN constexpr int margin(int radius) const {
    return (depth * radius + group_cells - 1) / group_cells * group_cells;
  }
  PSKEL_FN constexpr int useful_width(int radius) const {
    return warp_lanes * lane_cells - 2 * margin(radius);
  }
};

}  // namespace pskel::detail
