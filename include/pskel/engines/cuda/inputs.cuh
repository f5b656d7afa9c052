// How the GPU's maps and folds load their cells.
#pragma once

#include "pskel/engines/cellwise.hpp"
#include "pskel/engines/cuda/group.cuh"
#include "pskel/engines/cuda/split.cuh"

namespace pskel::detail {

// So many cells from the `first`, in whichever layout a run has left them.
template <class Layer, int Count, class T = typename Layer::Cell>
__device__ __forceinline__ Group<T, Count> load_input(const Operands& operands, Index first) {
  if constexpr (may_split_on_gpu<T>) {
    if ((operands.split_inputs >> Layer::number & 1) != 0) {
      Group<T, Count> group;
      Index row = first / operands.width;
      Index x = first - row * operands.width;
#pragma unroll
      for (int n = 0; n < Count; ++n) {
        group[n] = split_cell<T>(operands.input<Layer>(), operands.width, row, x).load();
        if (++x == operands.width) x = 0, ++row;
      }
      return group;
    }
  }
  return Group<T, Count>::loaded(operands.input<Layer>() + first);
}

}  // namespace pskel::detail
