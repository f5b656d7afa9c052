// A scan: a recurrence along every line of one axis. The lines do not depend on each other.
//
// The kernels are templates of an Operation. It names its `Functor`, its `Layers`, its `Result`,
// the `Carry` that goes along a line, and the `Row` of a table that all lines share. It has
// `start(functor)`, `step(functor, carry, row, cells...)`, and `has_failed(carry)` for a line's
// end.
#pragma once

#include <cstddef>

#include "pskel/containers/geometry.hpp"
#include "pskel/engines/layers.hpp"

namespace pskel {

enum class Direction { forward, backward };

namespace detail {

// The Row of an Operation that has no table.
struct NoRow {};

inline constexpr unsigned long long no_line = ~0ULL;

// A scan of whole grids. Its lines are numbered in the order of their first cells.
struct Scan {
  const void* inputs[most_layers];
  void* output;
  const void* rows;
  Index lines;
  Index length;
  Index stride;  // Between two cells of a line. So many lines lie side by side.
  Direction direction;
  unsigned long long* first_failure;  // A line's number, or no_line.

  PSKEL_INLINE Index first_cell(Index line) const {
    return line / stride * stride * length + line % stride;
  }

  // Where the scan is along a line, after so many of its cells.
  PSKEL_INLINE Index position(Index done) const {
    return direction == Direction::forward ? done : length - 1 - done;
  }
};

// A stretch of lines that lie side by side in memory, one in each lane of the CPU's vectors.
struct Bundle {
  const void* inputs[most_layers];  // These two point to the first cell that is to be taken.
  void* output;
  Index lanes;
  Index steps;
  Index stride;  // Negative in a backward scan.
  const void* rows;
  Index first_row;
  bool starts_lines;
  void* carries;  // One for each lane.
};

// Returns the first lane that has failed so far, or `lanes`.
using BundleKernel = Index (*)(const void* functor, const Bundle& bundle);

struct ScanKernels {
  BundleKernel on_cpu = nullptr;
  const void* on_gpu = nullptr;
  unsigned gpu_threads = 0;  // In a block, which takes a warp's worth of lines.
  std::size_t carry_bytes = 0;
  std::size_t result_bytes = 0;
};

template <class Operation>
PSKEL_INLINE typename Operation::Row row_at([[maybe_unused]] const void* rows,
                                            [[maybe_unused]] Index position) {
  if constexpr (std::is_same_v<typename Operation::Row, NoRow>) {
    return {};
  } else {
    return static_cast<const typename Operation::Row*>(rows)[position];
  }
}

}  // namespace detail
}  // namespace pskel
