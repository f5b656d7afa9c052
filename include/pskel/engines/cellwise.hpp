// Work in which no cell looks at its neighbours: maps and folds.
//
// The kernels are templates of a Work, which names its `Functor` and its `Layers`, and has
// `map(functor, cells...)`. A map's Work also names its `Result`; one with no layers is given each
// cell's position. A fold's Work names its `Total`, and has `combine(functor, left, right)`.
#pragma once

#include <cstddef>

#include "pskel/containers/geometry.hpp"
#include "pskel/engines/layers.hpp"

namespace pskel::detail {

struct Operands {
  const void* inputs[most_layers];
  void* output;
  Index count;

  // For a map by position: the cells' box in the whole grid.
  Box cells;

  template <class Layer>
  PSKEL_INLINE const typename Layer::Cell* input() const {
    return static_cast<const typename Layer::Cell*>(inputs[Layer::number]);
  }

  PSKEL_INLINE Point position_of(Index index) const {
    const Point size = cells.size();
    const Index line = index / size.x;
    return cells.begin + Point{index - line * size.x, line % size.y, line / size.y};
  }
};

// Does the cells from `first`, on the calling thread. A fold leaves their total in `total`.
using StretchKernel = void (*)(const void* functor, const Operands& operands, Index first,
                               Index count, void* total);

inline constexpr int cellwise_threads = 256;

// One Work's kernels. On the GPU each block takes so many cells, and a fold's writes one total.
struct CellwiseKernels {
  StretchKernel on_cpu = nullptr;
  const void* on_gpu = nullptr;
  int block_cells = 0;
};

struct FoldKernels {
  std::size_t total_bytes = 0;
  CellwiseKernels of_cells;
  CellwiseKernels of_totals;
};

// The fold of another fold's totals.
template <class Work>
struct TotalsOf {
  using Functor = typename Work::Functor;
  using Total = typename Work::Total;
  using Layers = LayersOf<Total>;

  PSKEL_INLINE static Total map(const Functor& /*functor*/, const Total& total) { return total; }
  PSKEL_INLINE static Total combine(const Functor& functor, const Total& left, const Total& right) {
    return Work::combine(functor, left, right);
  }
};

}  // namespace pskel::detail
