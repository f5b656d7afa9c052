// The GPU's kernels for conjugate gradients. Each leaves totals that a fold then adds up.
#pragma once

#include "pskel/engines/cuda/folds.cuh"
#include "pskel/engines/vector_operations.hpp"

namespace pskel::detail {

// A thread's `Count` cells lie a block apart, to keep loads coalesced. A block writes one total.
template <class Operation, int Count>
__global__ void __launch_bounds__(cellwise_threads)
    vector_kernel(const __grid_constant__ VectorWeights weights,
                  const __grid_constant__ Operands operands) {
  using Cell = typename Operation::Cell;
  Cell* __restrict const first = static_cast<Cell*>(const_cast<void*>(operands.inputs[0]));
  Cell* __restrict const second = static_cast<Cell*>(const_cast<void*>(operands.inputs[1]));
  Cell* __restrict const third = static_cast<Cell*>(const_cast<void*>(operands.inputs[2]));
  const Index start = Index{blockIdx.x} * cellwise_threads * Count + threadIdx.x;

  [[maybe_unused]] VectorTotals own;
#pragma unroll
  for (int n = 0; n < Count; ++n) {
    const Index cell = start + n * cellwise_threads;
    if (cell >= operands.count) continue;
    if constexpr (HasTotal<Operation>) {
      own = merged(own, Operation::update(weights, first[cell], second[cell], third[cell]));
    } else {
      Operation::update(weights, first[cell], second[cell], third[cell]);
    }
  }

  if constexpr (HasTotal<Operation>) {
    using Held = typename Combine<Operation>::Held;
    using BlockFold = cub::BlockReduce<Held, cellwise_threads, cub::BLOCK_REDUCE_WARP_REDUCTIONS>;
    __shared__ typename BlockFold::TempStorage scratch;
    Held held;
    held[0] = own;
    const Held total = BlockFold(scratch).Reduce(held, Combine<Operation>{weights});
    if (threadIdx.x == 0) static_cast<VectorTotals*>(operands.output)[blockIdx.x] = total[0];
  }
}

// The direct kernel, and the dot product of its input with its output. A block writes one total.
template <class Rule, int Segment, int Blocks>
__global__ void __launch_bounds__(direct_threads, Blocks)
    product_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                   const __grid_constant__ DirectLayout layout, VectorTotals* totals) {
  using Cell = typename Rule::Cell;
  double own = 0;
  for_each_result<Segment>(rule, pass, layout, [&](Index offset, const Cell& result) {
    own += static_cast<double>(static_cast<const Cell*>(pass.inputs[0])[offset]) * result;
    static_cast<Cell*>(pass.output)[offset] = result;
  });

  // CUB's fold of a whole block needs the block's shape at compile time, but this one's varies.
  using WarpFold = cub::WarpReduce<double>;
  constexpr int warps = direct_threads / warp_lanes;
  __shared__ typename WarpFold::TempStorage scratch[warps];
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  __shared__ double of_warps[warps];
  own = WarpFold(scratch[thread / warp_lanes]).Sum(own);
  if (thread % warp_lanes == 0) of_warps[thread / warp_lanes] = own;
  __syncthreads();
  if (thread > 0) return;
  for (int warp = 1; warp < warps; ++warp) own += of_warps[warp];
  totals[blockIdx.x] = VectorTotals{own, 0};
}

}  // namespace pskel::detail
