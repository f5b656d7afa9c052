// How the work of a pass is divided among a kernel's blocks. The host fills these in.
#pragma once

#include "pskel/engines/engine_kind.hpp"
#include "pskel/engines/tiling.hpp"

namespace pskel::detail {

inline constexpr int warp_lanes = 32;

// The fused kernels count in ints, which are faster on a GPU. The planner sees that they suffice.
using IntPoint = BasicPoint<int>;
using IntBox = BasicBox<int>;
using IntTiling = BasicTiling<int>;

PSKEL_INLINE Point widen(IntPoint point) { return {point.x, point.y, point.z}; }
PSKEL_INLINE Box widen(const IntBox& box) { return {widen(box.begin), widen(box.end)}; }

// For a point that is known to fit.
PSKEL_INLINE IntPoint in_ints(Point point) {
  return {static_cast<int>(point.x), static_cast<int>(point.y), static_cast<int>(point.z)};
}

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

// For the kernel that mends the tiles near sources.
struct MendLayout {
  Tiling tiles;
  Box reach;  // From a cell, the offsets of the sources that it feels by the end of the pass.
  TileLayout frames;
};

// For the strip kernels of ranks 1 and 2: the interior, with a tile for each warp.
struct StripLayout {
  IntTiling tiles;
  bool aligned;  // Whether every row of every layer allows the widest loads and stores.
};

// The boundary along one axis, with no loop, for indices less than its length beyond a face.
struct AxisFold {
  struct End {
    int image;     // Where the first index beyond the face is sent.
    int slope;     // Each further one is sent this much further.
    int constant;  // The face's number if it is constant, or -1.
  };
  int length;
  End low;
  End high;

  // An index that is further off still gives a cell of the grid.
  PSKEL_INLINE int operator()(int index) const {
    const int below = (*this)(index, -1);
    const int above = (*this)(index, 1);
    return smaller(larger(index < 0 ? below : above, 0), length - 1);
  }

  // Folds at one face alone: the low one if `way` is below 0, and the high one if it is above.
  PSKEL_INLINE int operator()(int index, int way) const {
    const End end = way < 0 ? low : high;
    const int beyond = way < 0 ? -1 - index : index - length;
    const int image = end.image + beyond * end.slope;
    return way != 0 && beyond >= 0 ? image : index;
  }

  PSKEL_INLINE int constant_face(int index) const {
    const int below = low.constant;
    const int above = high.constant;
    return index < 0 ? below : index < length ? -1 : above;
  }
};

// Box::contains with no branches, which in a kernel would cost more than the comparisons.
PSKEL_INLINE bool holds(const IntBox& box, int axis, int index) {
  return (static_cast<int>(index >= box.begin[axis]) & static_cast<int>(index < box.end[axis])) !=
         0;
}
PSKEL_INLINE bool holds(const IntBox& box, IntPoint cell) {
  return (static_cast<int>(holds(box, 0, cell.x)) & static_cast<int>(holds(box, 1, cell.y)) &
          static_cast<int>(holds(box, 2, cell.z))) != 0;
}

// For the volume kernels: the target with its faces, and a tile for each block.
struct VolumeLayout {
  IntTiling tiles;
  unsigned row_bytes;
  unsigned plane_bytes;
  AxisFold axes[3];
  IntBox present;
  IntBox updated;
  IntBox inner;           // The cells that read nothing beyond a face.
  IntBox constants_from;  // The first index beyond each constant face. Other faces' are far off.
  IntBox walls;           // Beyond these, the column kernel must write ghost cells.

  // A leapfrog in place writes each new `now` over the `before`. So at every other level the two
  // have changed places, except in fixed cells.
  bool has_turned;

  PSKEL_INLINE IntPoint fold(IntPoint site) const {
    return {axes[0](site.x), axes[1](site.y), axes[2](site.z)};
  }

  // The same from a cell of the grid. Where an offset is a constant, one face at most is looked at.
  PSKEL_INLINE IntPoint fold(IntPoint cell, IntPoint offset) const {
    return {axes[0](cell.x + offset.x, offset.x), axes[1](cell.y + offset.y, offset.y),
            axes[2](cell.z + offset.z, offset.z)};
  }
};

// What the stack kernel does at a face. Each face has these five bits in one word, so that a thread
// keeps all of its own in a register.
struct FaceWork {
  static constexpr unsigned clamp = 1, reflect = 2, mirror = 4, constant = 8, fixed = 16;
  static constexpr unsigned ghosts = clamp | reflect | mirror | constant;
  static constexpr unsigned any = ghosts | fixed;

  PSKEL_FN static constexpr unsigned of(int face, unsigned work) { return work << 5 * face; }
  PSKEL_FN static constexpr unsigned of_axis(int axis, unsigned work) {
    return of(2 * axis, work) | of(2 * axis + 1, work);
  }
  PSKEL_FN static constexpr unsigned of_all(unsigned work) {
    return of_axis(0, work) | of_axis(1, work) | of_axis(2, work);
  }
};

// For the stack kernel, which is the strip kernel of rank 3. A block takes each tile.
struct StackLayout {
  IntTiling tiles;
  IntBox cells;  // A tile needs no halo at a wall, so the outer ones go on to this box's faces.
  bool aligned;
  AxisFold axes[3];
  IntPoint periods;  // The length of each axis that is periodic, and else 0.
  unsigned face_work;
  IntBox updated;
  IntBox told;  // The positions that a functor may be told of.

  // The last tiles along x may need only a few lanes. Then a block takes several side by side.
  unsigned last_lanes = warp_lanes;
  unsigned layer_blocks = 0;  // For all the tiles that have the same planes.

  struct Share {
    IntBox tile;
    int lanes;
  };

  // The tile that one of a block's lanes works on. Any lanes that are left over repeat the last.
  PSKEL_INLINE Share share(unsigned block, unsigned lane) const {
    const unsigned wide = tiles.counts.x - 1;
    const unsigned rows = tiles.counts.y;
    const unsigned together = warp_lanes / last_lanes;

    // Each block of narrow tiles follows the wide ones beside them, with which it shares halos.
    const unsigned z = block / layer_blocks;
    const unsigned in_layer = block - z * layer_blocks;
    const unsigned first_row = in_layer / (wide * together + 1) * together;
    const unsigned number = in_layer % (wide * together + 1);
    const bool is_last = number == wide * smaller(together, rows - first_row);
    const unsigned x = is_last ? wide : number % wide;
    const unsigned y = smaller(first_row + (is_last ? lane / last_lanes : number / wide), rows - 1);
    return {tile(in_ints({x, y, z})), is_last ? static_cast<int>(last_lanes) : warp_lanes};
  }

  PSKEL_INLINE IntBox tile(IntPoint place) const {
    const IntBox box = tiles.at(place);
    const auto widened = [&](const IntBox& from, int axis) {
      return from.with(axis, place[axis] == 0 ? cells.begin[axis] : box.begin[axis],
                       place[axis] == tiles.counts[axis] - 1 ? cells.end[axis] : box.end[axis]);
    };
    return widened(widened(box, 0), 1);
  }

  // Where an index lies on a periodic axis. Beyond a wall, whose results are dropped, it is the
  // nearest in the grid.
  PSKEL_INLINE int inside(int axis, int index) const {
    const int length = axes[axis].length;
    const int wrapped = index < 0        ? index + periods[axis]
                        : index < length ? index
                                         : index - periods[axis];
    return smaller(larger(wrapped, 0), length - 1);
  }

  // A functor may index a table by its position, even for a result that is dropped.
  PSKEL_INLINE IntPoint nearest_told(IntPoint site) const {
    const auto along = [&](int axis) {
      return smaller(larger(inside(axis, site[axis]), told.begin[axis]), told.end[axis] - 1);
    };
    return {along(0), along(1), along(2)};
  }
};

// What a volume kernel is compiled for. With no levels, there is none.
struct VolumeShape {
  EngineKind engine = EngineKind::direct;
  int levels = 0;
  int width = 0;  // Of a block's columns, or else of its tile.
  int height = 0;
  int rows = 1;    // How many neighbouring columns each thread takes.
  int blocks = 1;  // The compiler is told to fit so many on a multiprocessor.
};

// What a strip kernel is compiled for.
struct StripShape {
  int levels = 0;
  int lane_cells = 1;        // How many neighbouring cells of a row each lane holds.
  int group_cells = 1;       // How many of them are loaded or stored at once.
  int ahead = 1;             // How many rows, or planes, are being loaded while one is used.
  int unroll = 1;            // Unrolling by the mask's span saves moves, but takes more registers.
  int warps = 4;             // In a block.
  int lane_rows = 1;         // Rank 3: how many rows of a plane each lane holds.
  int prefetch = 0;          // Rank 2: how many more rows are on their way to the L2 cache.
  bool wraps = false;        // Rank 3: whether a periodic axis needs no rim.
  bool takes_walls = false;  // Rank 3: whether a wall needs none either.
  bool skips_walls = false;  // Rank 3: whether blocks that meet none have a loop of their own.

  constexpr StripShape with_warps(int count) const {
    StripShape shape = *this;
    shape.warps = count;
    return shape;
  }

  PSKEL_FN constexpr int threads() const { return warps * warp_lanes; }
  PSKEL_FN constexpr int tiles_in_block(int rank) const { return rank == 3 ? 1 : warps; }
  PSKEL_FN constexpr int width() const { return warp_lanes * lane_cells; }
  PSKEL_FN constexpr int height() const { return warps * lane_rows; }

  // The halo at each side of a strip, widened to whole groups.
  PSKEL_FN constexpr int margin(int radius) const {
    return (halo_width(radius, levels) + group_cells - 1) / group_cells * group_cells;
  }

  // Rank 3: a warp's ring of planes, and two sets of boards for each level but the first.
  PSKEL_FN constexpr int warp_shared_cells(int radius) const {
    return ((2 * radius + 1 + ahead) * lane_rows + 2 * (levels - 1) * larger(2 * radius, 1)) *
           width();
  }
};

}  // namespace pskel::detail
