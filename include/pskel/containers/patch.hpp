// Patch: the one type that says where in memory a cell lies.
#pragma once

#include <cstddef>

#include "pskel/containers/storage.hpp"
#include "pskel/containers/words.hpp"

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

  // With these the rows are *split*: each lies where its structs would, but as one array for each
  // word. So a grid changes its layout in place, a row at a time.
  const Words* words = nullptr;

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

  // Of one word, in either layout.
  std::byte* address(Point cell, Word word) const {
    if (words == nullptr) return address(cell) + word.offset;
    return address(cell.with(0, origin.x)) + word.place * strides.row +
           (cell.x - origin.x) * word.bytes;
  }

  Patch split(const Words* layout) const {
    return {cells, origin, strides, seam, cell_bytes, side, layout};
  }

  // The same cells, each at a position that is further by `way`.
  Patch moved(Point way) const {
    return {cells, origin + way, strides, seam, cell_bytes, side, words};
  }

  // One cell, in either layout.
  template <class T>
  PSKEL_INLINE T load(Point cell) const {
#ifndef __CUDA_ARCH__
    if constexpr (words_in<T>.count > 1) {
      if (words != nullptr) {
        Slots<T, 1> value;
        gather(cell, &value[0]);
        return value[0];
      }
    }
#endif
    return at<T>(cell);
  }

  template <class T>
  void store(Point cell, const T& value) const {
    if (words_in<T>.count > 1 && words != nullptr) return scatter(cell, &value);
    at<T>(cell) = value;
  }

  // The same, for a cell of any type.
  void gather(Point cell, void* value) const;
  void scatter(Point cell, const void* value) const;
};

// Copies cells on the host, on this thread, from either layout to either. Rows of structs go in
// ascending order, which a ring relies on.
void copy_box(const Patch& to, const Patch& from, const Box& cells);

// The same for so many cells of a dense grid, counted in the order of memory, into structs.
void copy_stretch(void* structs, const Patch& grid, Index first, Index count);

}  // namespace pskel::detail
