// Shares the cells of a small box among a block's threads, whatever its shape.
#pragma once

#include "pskel/engines/cuda/layout.hpp"

namespace pskel::detail {

// The box, with constants for the axes that the rank lacks, so that the compiler drops their work.
template <int Rank>
__device__ __forceinline__ IntBox flat(const IntBox& box) {
  return Rank == 1 ? box.with(1, 0, 1).with(2, 0, 1) : Rank == 2 ? box.with(2, 0, 1) : box;
}

// Cuts a box into segments of `Segment` cells along the slowest axis, and calls `visit` with the
// first cell of each, and with how many cells the box has from there on.
template <int Rank, int Segment, class Visit>
__device__ __forceinline__ void for_each_segment(const IntBox& box, const Visit& visit) {
  constexpr int axis = Rank - 1;
  const IntBox segments = flat<Rank>(box.with(axis, 0, (box.size()[axis] + Segment - 1) / Segment));
  const IntPoint size = segments.size();
  // This is `unravel` in floats, which is far faster than integer division. It is exact below 2^20,
  // and no shared memory has so many cells.
  const float per_width = __fdividef(1, static_cast<float>(size.x));
  const float per_height = __fdividef(1, static_cast<float>(size.y));
#pragma unroll 1
  for (int number = threadIdx.x; number < (segments.empty() ? 0 : size.volume());
       number += blockDim.x) {
    const int line =
        Rank > 1 ? static_cast<int>((static_cast<float>(number) + 0.5F) * per_width) : 0;
    const int plane =
        Rank > 2 ? static_cast<int>((static_cast<float>(line) + 0.5F) * per_height) : 0;
    const IntPoint segment =
        segments.begin + IntPoint{number - line * size.x, line - plane * size.y, plane};
    const int start = box.begin[axis] + segment[axis] * Segment;
    visit(segment.with(axis, start), box.end[axis] - start);
  }
}

}  // namespace pskel::detail
