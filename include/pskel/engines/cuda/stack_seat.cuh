// Where one thread of the stack kernel works, and how its cells come from memory and go back.
#pragma once

#include "pskel/engines/cuda/async_copy.cuh"
#include "pskel/engines/cuda/lanes.cuh"

namespace pskel::detail {

// A block holds a *frame* of each plane: its tile, with the halo. Each warp has a few whole rows of
// that, and each lane a *square* of those.
template <class Cell, int Radius, class Tuning, bool Aligned>
struct StackSeat {
  static constexpr int lane_cells = Tuning::shape.lane_cells;
  static constexpr int lane_rows = Tuning::shape.lane_rows;
  static constexpr int halo = halo_width(Radius, Tuning::shape.levels);
  static constexpr int margin = Tuning::shape.margin(Radius);
  static_assert(lane_cells == Tuning::shape.group_cells, "a lane loads each row at once");
  static_assert(lane_rows >= Radius && lane_cells >= Radius, "neighbours must be in the next lane");

  using Row = Group<Cell, lane_cells>;
  using Square = Row[lane_rows];
  using WarpRows = Row[lane_rows][warp_lanes];

  const StackLayout& layout;
  int lane = threadIdx.x % warp_lanes;
  int warp = __shfl_sync(all_lanes, threadIdx.x / warp_lanes, 0);  // See warp_number.
  int warps = blockDim.x / warp_lanes;
  StackLayout::Share share = layout.share(blockIdx.x, Aligned ? lane : 0);
  IntBox tile = share.tile;
  int left = frame_start(0, share.lanes* lane_cells, margin);
  IntPoint corner{left + (lane & (share.lanes - 1)) * lane_cells,
                  frame_start(1, warps* lane_rows, halo) + warp* lane_rows, 0};

  // The FaceWork of the faces of x and y that the square lies against; and of all the warp's.
  unsigned faces = 0;
  unsigned faces_of_warp = 0;

  __device__ __forceinline__ explicit StackSeat(const StackLayout& whole) : layout(whole) {
#pragma unroll
    for (int face = 0; face < 4; ++face) {
      const int axis = face / 2;
      const int end = corner[axis] + (axis == 0 ? lane_cells : lane_rows);
      const bool meets = face % 2 == 0 ? corner[axis] == 0 : end == layout.axes[axis].length;
      const unsigned work = layout.face_work & FaceWork::of(face, FaceWork::any);
      faces |= meets ? work : 0;
      faces_of_warp |= __any_sync(all_lanes, meets) ? work : 0;
    }
    const int x = Aligned ? layout.inside(0, corner.x) / lane_cells * lane_cells : 0;
#pragma unroll
    for (int row = 0; row < lane_rows; ++row) {
      offsets_[row] = layout.inside(1, corner.y + row) * layout.axes[0].length + x;
      const bool is_stored =
          holds(tile, 1, corner.y + row) && (!Aligned || holds(tile, 0, corner.x));
      stored_rows_ |= (is_stored ? 1U : 0) << row;
      keep_in_register(offsets_[row]);
    }
    keep_in_register(stored_rows_);
    keep_in_register(faces);
  }

  __device__ __forceinline__ const Cell* plane(const void* grid, int z) const {
    // The planner sees that an int can count a plane's cells.
    return static_cast<const Cell*>(grid) +
           Index{z} * (layout.axes[0].length * layout.axes[1].length);
  }

  __device__ __forceinline__ void start_loading(const Cell* plane, WarpRows& rows) const {
    if constexpr (Aligned) {
#pragma unroll
      for (int row = 0; row < lane_rows; ++row) start_copy(&rows[row][lane], &at<Row>(plane, row));
    } else {
      // Neighbouring lanes take neighbouring cells, so that their accesses coalesce.
#pragma unroll
      for (int n = 0; n < lane_cells; ++n) {
        const int column = n * warp_lanes + lane;
        const Cell* const line = plane + layout.inside(0, left + column);
#pragma unroll
        for (int row = 0; row < lane_rows; ++row)
          start_copy(cells_of(rows[row]) + column, &at<Cell>(line, row));
      }
    }
  }

  // Rows that are not aligned go by way of `spare`, so that they coalesce too.
  __device__ __forceinline__ void store(const Square& square, const Cell* plane, bool is_in_tile,
                                        WarpRows& spare) const {
    const unsigned rows = is_in_tile ? stored_rows_ : 0;
    if constexpr (Aligned) {
#pragma unroll
      for (int row = 0; row < lane_rows; ++row) {
        Row& place = at<Row>(plane, row);
        if ((rows >> row & 1) != 0) place = square[row];
      }
    } else {
#pragma unroll
      for (int row = 0; row < lane_rows; ++row) spare[row][lane] = square[row];
      __syncwarp();
#pragma unroll
      for (int n = 0; n < lane_cells; ++n) {
        const int column = n * warp_lanes + lane;
        const unsigned stored = holds(tile, 0, left + column) ? rows : 0;
#pragma unroll
        for (int row = 0; row < lane_rows; ++row) {
          const Cell cell = cells_of(spare[row])[column];
          Cell& place = at<Cell>(plane + (left + column), row);
          if ((stored >> row & 1) != 0) place = cell;
        }
      }
    }
  }

 private:
  // A frame that would cross a wall lies against it. So a wall never runs through a square.
  __device__ __forceinline__ int frame_start(int axis, int length, int around) const {
    const int start = tile.begin[axis] - around;
    const int extent = layout.axes[axis].length;
    if (layout.periods[axis] > 0) return start;
    return tile.end[axis] + around > extent ? extent - length : ::max(start, 0);
  }

  template <class T>
  __device__ __forceinline__ T& at(const Cell* plane, int row) const {
    return *reinterpret_cast<T*>(
        const_cast<std::byte*>(global_address<sizeof(Cell)>(plane, offsets_[row])));
  }
  __device__ __forceinline__ static Cell* cells_of(Row* row) {
    return reinterpret_cast<Cell*>(row);
  }

  int offsets_[lane_rows];  // In a plane: of the square's rows if aligned, and else of the grid's.
  unsigned stored_rows_ = 0;
};

}  // namespace pskel::detail
