// One level, straight from global memory. It serves any rank, mask and cell, and checked mode.
#pragma once

#include "pskel/engines/cuda/segments.cuh"
#include "pskel/engines/cuda/tuning.hpp"
#include "pskel/engines/sequential.hpp"

namespace pskel::detail {

// Calls `take` with the offset of each of this thread's cells, and its next value. They are a
// segment along the slowest axis.
template <int Segment, class Rule, class Take>
__device__ __forceinline__ void for_each_result(const Rule& rule, const Pass& pass,
                                                const DirectLayout& layout, const Take& take) {
  constexpr int rank = Rule::rank;
  const Patch grid = pass.patch(pass.inputs[0]);

  // Find this thread's first cell. In rank 1 its cells lie a block apart, to keep loads coalesced.
  const auto [column, band, plane] = unravel<rank>(blockIdx.x, layout.blocks);
  const unsigned row = band * blockDim.y + threadIdx.y;
  const auto from_corner = [&](int axis, unsigned distance) -> Index {
    return axis < rank ? static_cast<unsigned>(pass.target.begin[axis]) + distance : 0;
  };
  const Point first{from_corner(0, column * blockDim.x * (rank == 1 ? Segment : 1) + threadIdx.x),
                    from_corner(1, row * (rank == 2 ? Segment : 1)),
                    from_corner(2, plane * Segment)};
  const Point stride = rank == 1 ? Point{blockDim.x, 0, 0} : Point{}.with(rank - 1, 1);

  // Away from the faces, read everything before writing anything, so that no load has to wait.
  if (layout.inner.contains(first) && layout.inner.contains(first + stride * (Segment - 1))) {
    const Slots<typename Rule::Result, Segment> results =
        update_segment<Segment>(rule, pass.start.stage, first, stride,
                                [&](Point cell) { return inner_source<rank>(pass, cell); });
#pragma unroll
    for (int n = 0; n < Segment; ++n)
      take(grid.offset(first) + n * grid.offset(stride), results[n]);
    return;
  }

#pragma unroll 1
  for (int n = 0; n < Segment; ++n) {
    const Point cell = first + stride * n;
    if (!pass.target.contains(cell)) continue;
    take(grid.offset(cell), next_value(rule, pass, cell));
  }
}

// The rare cells at the faces would take many registers, and leave room for few threads. So the
// compiler is told to fit `Blocks` blocks on a multiprocessor.
template <class Rule, int Segment, int Blocks>
__global__ void __launch_bounds__(direct_threads, Blocks)
    direct_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                  const __grid_constant__ DirectLayout layout) {
  using Result = typename Rule::Result;
  for_each_result<Segment>(rule, pass, layout, [&](Index offset, const Result& result) {
    if (pass.output != nullptr) static_cast<Result*>(pass.output)[offset] = result;
  });
}

}  // namespace pskel::detail
