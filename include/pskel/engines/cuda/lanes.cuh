// Rows of cells that a warp holds in registers, a few neighbouring cells in each lane.
// Every index here becomes a constant once the loops are unrolled; any other would move the rows
// out of registers.
#pragma once

#include "pskel/containers/slot.hpp"
#include "pskel/engines/cuda/layout.hpp"

namespace pskel::detail {

// The value that the lane `distance` away holds, for any cell. A lane with no such neighbour gets
// its own value back, which is at least a real cell.
template <class T>
__device__ __forceinline__ T from_lane(T value, int distance) {
  constexpr unsigned all_lanes = 0xffffffff;
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) {
    word = distance < 0 ? __shfl_up_sync(all_lanes, word, -distance)
                        : __shfl_down_sync(all_lanes, word, distance);
  }
  memcpy(&value, words, sizeof(T));
  return value;
}

// Neighbouring cells that move to and from memory together, in loads of up to 16 bytes.
template <class T, int Count>
struct alignas(larger(alignof(T), smaller<std::size_t>(16, sizeof(T) * Count & -(sizeof(T) * Count))))
    Group {
  Slots<T, Count> cells;

  __device__ __forceinline__ void load(const T* source, bool aligned) {
    if (aligned) {
      *this = *reinterpret_cast<const Group*>(source);
    } else {
#pragma unroll
      for (int n = 0; n < Count; ++n) cells[n] = source[n];
    }
  }

  __device__ __forceinline__ void store(T* destination, bool aligned) const {
    if (aligned) {
      *reinterpret_cast<Group*>(destination) = *this;
    } else {
#pragma unroll
      for (int n = 0; n < Count; ++n) destination[n] = cells[n];
    }
  }
};

// The last `Height` rows that a lane has seen, with room for `Radius` neighbours on each side.
template <class T, int Height, int Width, int Radius>
struct Window {
  static constexpr int pitch = Width + 2 * Radius;
  using Row = Slots<T, Width>;

  Slots<T, Height * pitch> cells;

  __device__ __forceinline__ const T* at(int column, int row) const {
    return &cells[row * pitch + Radius + column];
  }

  // Until the window has filled, the functor's results are dropped. It must still see real cells.
  __device__ __forceinline__ void fill(const T& cell) {
#pragma unroll
    for (int n = 0; n < Height * pitch; ++n) cells[n] = cell;
  }

  // Drops the oldest row. In a loop unrolled `Height` times, this only renames registers.
  __device__ __forceinline__ void push(const Row& row) {
#pragma unroll
    for (int n = 0; n < (Height - 1) * pitch; ++n) cells[n] = cells[n + pitch];
#pragma unroll
    for (int n = 0; n < Width; ++n) cells[(Height - 1) * pitch + Radius + n] = row[n];
  }

  // Fetches one row's sideways neighbours from the lanes that hold them.
  __device__ __forceinline__ void exchange(int row) {
    T* const own = &cells[row * pitch + Radius];
#pragma unroll
    for (int n = 0; n < Radius; ++n) {
      own[-1 - n] = from_lane(own[Width - 1 - n % Width], -1 - n / Width);
      own[Width + n] = from_lane(own[n % Width], 1 + n / Width);
    }
  }
};

}  // namespace pskel::detail
