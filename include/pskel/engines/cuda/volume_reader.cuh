// How a functor reads its neighbours in a volume kernel. nvcc inlines `read_at` late, and by then
// no longer sees that a pointer is to a kernel's parameters. So a reader holds copies of what it
// needs.
#pragma once

#include "pskel/engines/cuda/split.cuh"

namespace pskel::detail {

// A *board* is one plane in shared memory, with an array for each of the `shown` words alone.
template <class T, class Visit>
__device__ __forceinline__ void for_each_shown(std::byte* board, int area, WordSet shown, int index,
                                               const Visit& visit) {
  for_each_word<T>([&]<class Word>(Word word) {
    if (!Word::is_in(shown)) return;
    visit(word, word_at<Word>(board + index * Word::bytes));
    board += area * Word::bytes;
  });
}

// The ways from a cell to its neighbours along each axis, with the boundary applied to them.
struct RowWay {
  int cells;  // Where a whole plane is split as one row.
  int bytes;
};

template <int Radius>
struct Ways {
  int cells[2 * Radius + 1];     // Along x.
  RowWay rows[2 * Radius + 1];   // Along y.
  Index planes[2 * Radius + 1];  // Along z, in bytes.
};

template <class T>
struct VolumeReader {
  // The cell in memory. A field's rows are not split.
  SplitCell<T> centre;
  bool is_split;
  const int* cells;  // These three point at the middles of the Ways.
  const RowWay* rows;
  const Index* planes;

  // A read that goes so far along an axis, or further, is beyond a constant face.
  bool has_constants = false;
  IntBox constants_from = {};
  const T* constants = nullptr;

  // The centre may be in registers. The column kernel has the `shown` words of the cells above and
  // below it there too, and those of the cells beside it on a board.
  bool has_column = false;
  const T* column = nullptr;
  WordSet shown = 0;
  std::byte* board = nullptr;
  int index = 0;
  int pitch = 0;
  int area = 0;

  template <int Radius>
  __device__ __forceinline__ VolumeReader(SplitCell<T> cell, bool splits, const Ways<Radius>& ways)
      : centre(cell),
        is_split(splits),
        cells(ways.cells + Radius),
        rows(ways.rows + Radius),
        planes(ways.planes + Radius) {}

  __device__ __forceinline__ void keep_in_registers(const T* middle, WordSet words = 0) {
    shown = words;
    has_column = true;
    column = middle;
  }

  __device__ __forceinline__ static T read_at(const void* reader, Index dx, Index dy, Index dz) {
    return static_cast<const VolumeReader*>(reader)->read(
        {static_cast<int>(dx), static_cast<int>(dy), static_cast<int>(dz)});
  }

  // The compiler drops the loads that a nearer copy makes needless.
  __device__ __forceinline__ T read(IntPoint offset) const {
    const bool is_in_column = has_column && (offset.x | offset.y) == 0;
    if (is_in_column && offset.z == 0) return column[0];
    const std::byte* const row = centre.first + planes[offset.z] + rows[offset.y].bytes;
    const int dx = cells[offset.x] + rows[offset.y].cells;
    T value = is_split ? SplitCell<T>{row, centre.width, centre.x}.moved(dx, 0).load()
                       : reinterpret_cast<const T*>(row)[dx];
    if (has_constants) {
#pragma unroll
      for (int axis = 0; axis < 3; ++axis) {
        const int way = offset[axis];
        if (way < 0) value = either(way <= constants_from.begin[axis], constants[2 * axis], value);
        if (way > 0)
          value = either(way >= constants_from.end[axis], constants[2 * axis + 1], value);
      }
    }
    if (is_in_column && shown != 0) {
      copy_words(value, column[offset.z], shown);
    } else if (area > 0) {
      for_each_shown<T>(board, area, shown, index + offset.y * pitch + offset.x,
                        [&]<class Word>(Word, const auto& bits) { Word::set(value, bits); });
    }
    return value;
  }
};

}  // namespace pskel::detail
