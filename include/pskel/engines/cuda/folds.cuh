// The GPU's kernels for folds. A thread folds a group of neighbouring cells, and CUB folds the
// threads' totals. Both keep the cells' order, so the operation need not be commutative.
#pragma once

#include <cub/block/block_reduce.cuh>

#include "pskel/engines/cellwise.hpp"
#include "pskel/engines/change.hpp"
#include "pskel/engines/cuda/direct.cuh"
#include "pskel/engines/cuda/inputs.cuh"

namespace pskel::detail {

// CUB needs a default constructor, which a total may lack. So it is given totals in slots.
template <class Operation>
struct Combine {
  using Held = Slots<typename Operation::Total, 1>;
  const typename Operation::Functor& functor;

  __device__ __forceinline__ Held operator()(Held left, const Held& right) const {
    left[0] = Operation::combine(functor, left[0], right[0]);
    return left;
  }
};

template <class Operation, int Count, class... Cells>
__device__ __forceinline__ typename Operation::Total fold_group(
    const typename Operation::Functor& functor, const Group<Cells, Count>&... groups) {
  typename Operation::Total total = Operation::map(functor, groups[0]...);
#pragma unroll
  for (int n = 1; n < Count; ++n) {
    total = Operation::combine(functor, total, Operation::map(functor, groups[n]...));
  }
  return total;
}

template <class Operation, int Count, class... Layers>
__device__ __forceinline__ typename Operation::Total fold_cells(
    const typename Operation::Functor& functor, const Operands& operands, Index first,
    LayerList<Layers...> /*layers*/) {
  return fold_group<Operation, Count>(functor, load_input<Layers, Count>(operands, first)...);
}

template <class Operation, int Count>
__global__ void __launch_bounds__(cellwise_threads)
    fold_kernel(const __grid_constant__ typename Operation::Functor functor,
                const __grid_constant__ Operands operands) {
  using Held = typename Combine<Operation>::Held;
  constexpr typename Operation::Layers layers;
  const Index block_first = Index{blockIdx.x} * cellwise_threads * Count;
  const Index first = block_first + threadIdx.x * Count;

  // Fold this thread's cells. Only the grid's last few are taken one by one.
  Held own;
  if (first + Count <= operands.count) {
    own[0] = fold_cells<Operation, Count>(functor, operands, first, layers);
  } else {
    own[0] =
        fold_cells<Operation, 1>(functor, operands, smaller(first, operands.count - 1), layers);
#pragma unroll 1
    for (Index cell = first + 1; cell < operands.count; ++cell) {
      own[0] = Operation::combine(functor, own[0],
                                  fold_cells<Operation, 1>(functor, operands, cell, layers));
    }
  }

  // Fold the threads that have any.
  using BlockFold = cub::BlockReduce<Held, cellwise_threads, cub::BLOCK_REDUCE_WARP_REDUCTIONS>;
  __shared__ typename BlockFold::TempStorage scratch;
  const Index busy =
      smaller<Index>((operands.count - block_first + Count - 1) / Count, cellwise_threads);
  const Held total =
      BlockFold(scratch).Reduce(own, Combine<Operation>{functor}, static_cast<int>(busy));
  if (threadIdx.x == 0)
    static_cast<typename Operation::Total*>(operands.output)[blockIdx.x] = total[0];
}

// What the next step would change, with no cell written: each warp writes one Change instead. So a
// run that has not converged pays one read of the grid for its check, and its passes stay fused.
template <class Rule, int Segment, int Blocks>
__global__ void __launch_bounds__(direct_threads, Blocks)
    foresight_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                     const __grid_constant__ DirectLayout layout) {
  using Cell = typename Rule::Cell;
  Change own;
  for_each_result<Segment>(rule, pass, layout, [&](Index offset, const Cell& after) {
    own = merged(
        own, Comparison<Rule>::map(rule, static_cast<const Cell*>(pass.inputs[0])[offset], after));
  });

  using WarpFold = cub::WarpReduce<Change>;
  constexpr int warps = direct_threads / warp_lanes;
  __shared__ typename WarpFold::TempStorage scratch[warps];
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  const Change total =
      WarpFold(scratch[thread / warp_lanes]).Reduce(own, [](Change left, Change right) {
        return merged(left, right);
      });
  if (thread % warp_lanes == 0) {
    static_cast<Change*>(pass.output)[Index{blockIdx.x} * warps + thread / warp_lanes] = total;
  }
}

}  // namespace pskel::detail
