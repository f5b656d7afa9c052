// Shares the cells of a small box among a block's threads, whatever its shape.
#pragma once

#include "pskel/engines/cuda/layout.hpp"

namespace pskel::detail {

// The box, with constants for the axes that the rank lacks, so that the compiler drops their work.
template <int Rank>
__device__ __forceinline__ IntBox flat(const IntBox& box) {
  return Rank == 1 ? box.with(1, 0, 1).with(2, 0, 1) : Rank == 2 ? box.with(2, 0, 1) : box;
}

// `unravel` for the cells of a box in shared memory, with no integer division.
template <int Rank>
class CellNumbers {
 public:
  __device__ __forceinline__ explicit CellNumbers(const IntBox& box) : box_(flat<Rank>(box)) {
    per_width_ = __fdividef(1, static_cast<float>(box.size().x));
    per_height_ = __fdividef(1, static_cast<float>(box.size().y));
  }

  __device__ __forceinline__ int count() const { return box_.empty() ? 0 : box_.size().volume(); }

  __device__ __forceinline__ IntPoint operator[](int number) const {
    const int line = Rank > 1 ? divide(number, per_width_) : 0;
    const int plane = Rank > 2 ? divide(line, per_height_) : 0;
    return box_.begin +
           IntPoint{number - line * box_.size().x, line - plane * box_.size().y, plane};
  }

 private:
  // Far faster than integer division, and exact below 2^20, which no shared memory's cells reach.
  __device__ __forceinline__ static int divide(int number, float reciprocal) {
    return static_cast<int>((static_cast<float>(number) + 0.5F) * reciprocal);
  }

  IntBox box_;
  float per_width_;
  float per_height_;
};

// Cuts a box into segments of `Segment` cells along the slowest axis, and calls `visit` with the
// first cell of each, and with how many cells the box has from there on.
template <int Rank, int Segment, class Visit>
__device__ __forceinline__ void for_each_segment(const IntBox& box, const Visit& visit) {
  constexpr int axis = Rank - 1;
  const CellNumbers<Rank> segments(box.with(axis, 0, (box.size()[axis] + Segment - 1) / Segment));
#pragma unroll 1
  for (int number = threadIdx.x; number < segments.count(); number += blockDim.x) {
    const IntPoint segment = segments[number];
    const int start = box.begin[axis] + segment[axis] * Segment;
    visit(segment.with(axis, start), box.end[axis] - start);
  }
}

}  // namespace pskel::detail
