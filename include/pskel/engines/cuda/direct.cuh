// One level, straight from global memory. It serves any rank, mask and cell, and checked mode.
#pragma once

#include "pskel/engines/cuda/layout.hpp"
#include "pskel/engines/cuda/runs.cuh"
#include "pskel/engines/sequential.hpp"

namespace pskel::detail {

// Calls `take` with each of this thread's cells and its next value. The thread has `Run` of them,
// along the slowest axis.
template <int Run, class Rule, class Take>
__device__ __forceinline__ void for_each_result(const Rule& rule, const Pass& pass,
                                                const DirectLayout& layout, const Take& take) {
  constexpr int rank = Rule::rank;
  const Strides strides = dense_strides(pass.domain.extent);

  // Find this thread's first cell. In rank 1 its cells lie a block apart, to keep loads coalesced.
  const unsigned line = rank > 1 ? blockIdx.x / layout.blocks_across : 0;
  const unsigned plane = rank > 2 ? line / layout.blocks_down : 0;
  const unsigned column = blockIdx.x - line * layout.blocks_across;
  const unsigned row = (line - plane * layout.blocks_down) * blockDim.y + threadIdx.y;
  const auto from_corner = [&](int axis, unsigned distance) -> Index {
    return axis < rank ? static_cast<unsigned>(pass.target.begin[axis]) + distance : 0;
  };
  const Point first{from_corner(0, column * blockDim.x * (rank == 1 ? Run : 1) + threadIdx.x),
                    from_corner(1, row * (rank == 2 ? Run : 1)), from_corner(2, plane * Run)};
  const Point stride = rank == 1 ? Point{blockDim.x, 0, 0} : Point{}.with(rank - 1, 1);

  // Away from the faces, read everything before writing anything, so that no load has to wait.
  if (layout.inner.contains(first) && layout.inner.contains(first + stride * (Run - 1))) {
    const Slots<typename Rule::Result, Run> results = update_run<Run>(
        rule, pass.start.stage, pass.inputs, strides.offset(first), strides.offset(stride), strides,
        [&](int n) { return pass.domain.place<rank>(first + stride * n, pass.start.step); });
#pragma unroll
    for (int n = 0; n < Run; ++n) take(first + stride * n, results[n]);
    return;
  }

#pragma unroll 1
  for (int n = 0; n < Run; ++n) {
    const Point cell = first + stride * n;
    if (!pass.target.contains(cell)) continue;
    const typename Rule::Result result = next_value(rule, pass, cell);
    if (pass.output != nullptr) take(cell, result);
  }
}

// Asking for `Blocks` on a multiprocessor keeps the rare cells at the faces from taking registers
// that the rest need for speed.
template <class Rule, int Run, int Blocks>
__global__ void __launch_bounds__(direct_threads, Blocks)
    direct_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                  const __grid_constant__ DirectLayout layout) {
  using Result = typename Rule::Result;
  const Patch output = dense_patch(pass.output, pass.domain.extent);
  for_each_result<Run>(rule, pass, layout,
                       [&](Point cell, const Result& result) { output.at<Result>(cell) = result; });
}

}  // namespace pskel::detail
