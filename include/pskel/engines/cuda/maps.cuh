// The GPU's kernel for maps. Each thread takes one group of neighbouring cells.
#pragma once

#include "pskel/engines/cellwise.hpp"
#include "pskel/engines/cuda/inputs.cuh"
#include "pskel/engines/cuda/tuning.hpp"

namespace pskel::detail {

template <class Operation, int Count, class... Cells>
__device__ __forceinline__ Group<typename Operation::Result, Count> map_group(
    const typename Operation::Functor& functor, const Operands& operands, Index first,
    const Group<Cells, Count>&... groups) {
  Group<typename Operation::Result, Count> results;
  if constexpr (sizeof...(Cells) > 0) {
#pragma unroll
    for (int n = 0; n < Count; ++n) results[n] = Operation::map(functor, groups[n]...);
  } else {
    Point position = operands.position_of(first);
#pragma unroll
    for (int n = 0; n < Count; ++n) {
      results[n] = Operation::map(functor, position);
      if (++position.x == operands.cells.end.x) position = operands.position_of(first + n + 1);
    }
  }
  return results;
}

template <class Operation, int Count, class... Layers>
__device__ __forceinline__ void map_cells(const typename Operation::Functor& functor,
                                          const Operands& operands, Index first,
                                          LayerList<Layers...> /*layers*/) {
  auto* const output = static_cast<typename Operation::Result*>(operands.output) + first;
  map_group<Operation, Count>(functor, operands, first,
                              load_input<Layers, Count>(operands, first)...)
      .store(output, Group<typename Operation::Result, Count>::may_lie_at(output));
}

template <class Operation, int Count>
__global__ void __launch_bounds__(cellwise_threads)
    map_kernel(const __grid_constant__ typename Operation::Functor functor,
               const __grid_constant__ Operands operands) {
  const Index first = (Index{blockIdx.x} * cellwise_threads + threadIdx.x) * Count;
  if (first + Count <= operands.count) {
    map_cells<Operation, Count>(functor, operands, first, typename Operation::Layers{});
    return;
  }
#pragma unroll 1
  for (Index cell = first; cell < operands.count; ++cell) {
    map_cells<Operation, 1>(functor, operands, cell, typename Operation::Layers{});
  }
}

}  // namespace pskel::detail
