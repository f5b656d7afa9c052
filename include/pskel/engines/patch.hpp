// Patch: the one type that says where in memory a cell lies.
#pragma once

#include <cstddef>

#include "pskel/containers/storage.hpp"

namespace pskel::detail {

// Where a ring of planes wraps around. From `plane` on, cells lie a lap earlier than the strides
// say. Memory that is no ring has a lap of 0.
struct Seam {
  Index plane = 0;
  Index lap = 0;
};

// Cells in memory, addressed by their position: a grid, a part of one, a ring or some registers.
// It owns nothing, and those who only read the cells keep to that by themselves.
struct Patch {
  void* cells = nullptr;  // The cell at `origin`.
  Point origin = {};
  Strides strides = {};
  Seam seam = {};              // Its plane is counted from `origin`.
  std::size_t cell_bytes = 0;  // These two are for code that does not know the cell's type.
  Side side = Side::host;

  PSKEL_INLINE static Patch dense(const void* cells, const Box& box, std::size_t cell_bytes,
                                  Side side = Side::host) {
    return {const_cast<void*>(cells), box.begin, dense_strides(box.size()), {}, cell_bytes, side};
  }

  // In cells. The seam is a product, since a branch would keep a loop from vectorising.
  PSKEL_INLINE Index offset(Point cell) const {
    const Point from = cell - origin;
    return strides.offset(from) - Index{from.z >= seam.plane} * seam.lap;
  }

  // The same for a small dense box, in ints, which take half the registers on a GPU.
  PSKEL_INLINE static int dense_offset(const BasicBox<int>& box, BasicPoint<int> cell) {
    const BasicPoint<int> from = cell - box.begin;
    return from.x + box.size().x * (from.y + box.size().y * from.z);
  }

  template <class T>
  PSKEL_INLINE T& at(Point cell) const {
    return static_cast<T*>(cells)[offset(cell)];
  }

  std::byte* address(Point cell) const {
    return static_cast<std::byte*>(cells) + offset(cell) * static_cast<Index>(cell_bytes);
  }
};

}  // namespace pskel::detail
