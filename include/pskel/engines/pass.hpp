// What the library hands to a functor's kernels. All of it is plain data with no cell type, so
// that the code which plans and drives a run is compiled once, and not for every functor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>

#include "pskel/containers/fault.hpp"
#include "pskel/engines/domain.hpp"
#include "pskel/engines/openmp/lookahead.hpp"

namespace pskel::detail {

// A layer is something that the functor reads: layer 0 is the grid, and the rest are its fields.
inline constexpr int most_layers = 17;

// One pass over memory: `depth` steps, from the inputs to the output.
struct Pass {
  Domain domain;
  const void* inputs[most_layers];
  void* output;
  std::int64_t step;  // The grid's step count before the pass.
  int depth;
  bool checked;
  Fault* note;  // In device memory; null on the CPU.
};

// Cells in memory, addressed by their position in the grid.
struct Patch {
  void* cells;  // The cell at `origin`.
  Point origin;
  Strides strides;

  template <class T>
  PSKEL_INLINE T& at(Point cell) const {
    return static_cast<T*>(cells)[strides.offset(cell - origin)];
  }

  // The same for code that knows only the cell's size.
  void* address(Point cell, std::size_t cell_bytes) const {
    return static_cast<std::byte*>(cells) +
           strides.offset(cell - origin) * static_cast<Index>(cell_bytes);
  }
};

// A patch as a function from position to cell. A lambda would belong to the host or to the device.
template <class T>
struct PatchReader {
  Patch patch;

  PSKEL_INLINE T operator()(Point cell) const { return patch.at<T>(cell); }
};

// One step of a box of cells whose neighbours are all in memory: the CPU's vectorised work.
struct Sweep {
  const void* inputs[most_layers];  // The box's first cell, in each layer.
  Strides input_strides;
  void* output;
  Strides output_strides;
  Point first;  // That cell's position in the grid.
  Point size;
  Point extent;
  std::int64_t step;
  Lookahead lookahead;
  std::exception_ptr failure;  // What the functor threw, if it did.
};

using SweepKernel = void (*)(const void* rule, Sweep& sweep);

}  // namespace pskel::detail
