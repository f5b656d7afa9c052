// One step, straight from global memory. It serves any rank, mask and cell, and checked mode.
#pragma once

#include "pskel/engines/cuda/layout.hpp"
#include "pskel/engines/cuda/runs.cuh"
#include "pskel/engines/sequential.hpp"

namespace pskel::detail {

// Each thread takes `Run` cells along the slowest axis. Asking for `Blocks` on a multiprocessor
// keeps the rare cells at the faces from taking registers that the rest need for speed.
template <class Rule, int Run, int Blocks>
__global__ void __launch_bounds__(direct_threads, Blocks)
    direct_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                  const __grid_constant__ DirectLayout layout) {
  using Result = typename Rule::Result;
  constexpr int rank = Rule::rank;
  const Domain& domain = pass.domain;
  const Strides strides = dense_strides(domain.extent);
  const Patch output{pass.output, {}, strides};

  // Find this thread's first cell. In rank 1 its cells lie a block apart, to keep loads coalesced.
  const unsigned line = rank > 1 ? blockIdx.x / layout.blocks_across : 0;
  const unsigned plane = rank > 2 ? line / layout.blocks_down : 0;
  const Index column = blockIdx.x - line * layout.blocks_across;
  const unsigned row = (line - plane * layout.blocks_down) * blockDim.y + threadIdx.y;
  const Point first{column * blockDim.x * (rank == 1 ? Run : 1) + threadIdx.x,
                    rank == 1 ? 0 : Index{row} * (rank == 2 ? Run : 1), Index{plane} * Run};
  const Point stride = rank == 1 ? Point{blockDim.x, 0, 0} : Point{}.with(rank - 1, 1);

  // Away from the faces, read everything before writing anything, so that no load has to wait.
  if (domain.inner.contains(first) && domain.inner.contains(first + stride * (Run - 1)) &&
      !pass.checked) {
    const Slots<Result, Run> results = update_run<Run>(
        rule, pass.inputs, strides.offset(first), strides.offset(stride), strides,
        [&](int n) { return place_of(first + stride * n, domain.extent, pass.step); });
#pragma unroll
    for (int n = 0; n < Run; ++n) output.at<Result>(first + stride * n) = results[n];
    return;
  }

#pragma unroll 1
  for (int n = 0; n < Run; ++n) {
    const Point cell = first + stride * n;
    if (domain.whole().contains(cell)) output.at<Result>(cell) = next_value(rule, pass, cell);
  }
}

}  // namespace pskel::detail
