// What the library hands to a functor's kernels. All of it is plain data with no cell type, so
// that the code which plans and drives a run is compiled once, and not for every functor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>

#include "pskel/engines/domain.hpp"
#include "pskel/engines/layers.hpp"
#include "pskel/engines/openmp/lookahead.hpp"
#include "pskel/engines/stages.hpp"

namespace pskel::detail {

// Where a pass writes its probes' cells: a row of them for each step that it completes.
struct Recording {
  const Point* points = nullptr;  // In the order of memory.
  Index count = 0;
  Point corner;  // The point that stands for the domain's first cell.
  void* values = nullptr;
  Index stride = 0;  // The cells from one row to the next.
};

// One pass over memory: `depth` levels, from the inputs to the output. It is either one stage, or
// whole steps.
struct Pass {
  Domain domain;
  const void* inputs[most_layers];
  void* output;  // Null in a rehearsal, which is checked, and keeps no cell.
  Box target;    // The cells to write. A GPU may write a few beside them too.
  Moment start;
  int depth;
  Recording recording;
  bool checked;
};

// Cells in memory, addressed by their position in the grid.
struct Patch {
  void* cells;  // The cell at `origin`.
  Point origin;
  Strides strides;
  Seam seam = {};  // Its plane is counted from `origin`.

  PSKEL_INLINE Index offset(Point cell) const {
    return strides.offset(cell - origin) - seam.correction(cell.z - origin.z);
  }

  template <class T>
  PSKEL_INLINE T& at(Point cell) const {
    return static_cast<T*>(cells)[offset(cell)];
  }

  // The same for code that knows only the cell's size.
  void* address(Point cell, std::size_t cell_bytes) const {
    return static_cast<std::byte*>(cells) + offset(cell) * static_cast<Index>(cell_bytes);
  }
};

// A whole grid. Those who only read it keep to that by themselves.
PSKEL_INLINE Patch dense_patch(const void* cells, Point extent) {
  return {const_cast<void*>(cells), {}, dense_strides(extent)};
}

// A patch as a function from position to cell. A lambda would belong to the host or to the device.
template <class T>
struct PatchReader {
  Patch patch;

  PSKEL_INLINE T operator()(Point cell) const { return patch.at<T>(cell); }
};

// One level of a box of cells whose neighbours are all in memory: the CPU's vectorised work.
struct Sweep {
  const void* inputs[most_layers];  // The box's first cell, in each layer.
  Strides input_strides;
  Seam seam;  // In the first layer, counted from that cell. A box beside one is a single plane.
  void* output;
  Strides output_strides;
  Point first;  // That cell's position in the grid.
  Point size;
  Point extent;
  Moment moment;
  bool pairs_rows;
  Lookahead lookahead;
  std::exception_ptr failure;  // What the functor threw, if it did.
};

// Returns how many rows it took. It stops at a row with a bad offset or index.
using SweepKernel = Index (*)(const void* rule, Sweep& sweep);

}  // namespace pskel::detail
