// The GPU's kernel for scans. A thread takes one line, and a block has only a warp of such threads,
// since a grid has few lines for so many multiprocessors.
#pragma once

#include "pskel/containers/slot.hpp"
#include "pskel/engines/cuda/async_copy.cuh"
#include "pskel/engines/cuda/tuning.hpp"
#include "pskel/engines/scan.hpp"

namespace pskel::detail {

// So many cells of one layer.
template <class Layer, int Count>
struct CellsOf {
  Slots<typename Layer::Cell, Count> cells;
};

template <class Operation, class Layers = typename Operation::Layers>
struct LineWork;

// One warp could not keep the memory busy. So all of a block's threads move tiles of its lines
// through shared memory, which also lets their loads coalesce along x.
template <class Operation, class... Layers>
struct LineWork<Operation, LayerList<Layers...>> {
  using Result = typename Operation::Result;
  using Row = typename Operation::Row;
  static constexpr int columns =
      scan_columns_of(2 * (sizeof(typename Layers::Cell) + ...) + sizeof(Result));
  static constexpr int threads = columns > 0 ? scan_threads : warp_lanes;
  static constexpr int pitch = columns + 1;  // This keeps the lines in different banks.

  struct Inputs : CellsOf<Layers, warp_lanes * pitch>... {
    Slots<Row, pitch> rows;
  };

  const typename Operation::Functor& functor;
  const Scan& scan;
  Index first_line = Index{blockIdx.x} * warp_lanes;
  int lane = static_cast<int>(threadIdx.x) % warp_lanes;
  Index line = first_line + lane;
  Index first_cell = scan.first_cell(line);
  bool has_line = threadIdx.x < warp_lanes && line < scan.lines;
  typename Operation::Carry carry = Operation::start(functor);

  __device__ __forceinline__ void take_in_tiles() {
    __shared__ Inputs inputs[2];
    __shared__ Slots<Result, warp_lanes * pitch> results;
    start_loading(inputs[0], 0);
    int turn = 0;
    for (Index done = 0; done < scan.length; done += columns, turn ^= 1) {
      start_loading(inputs[turn ^ 1], done + columns);
      await_copies<1>();
      __syncthreads();
      if (has_line) take_tile(inputs[turn], &results[0], columns_after(done));
      __syncthreads();
      for_each_own_cell(done, [&](int slot, Index cell) {
        static_cast<Result*>(scan.output)[cell] = results[slot];
      });
    }
  }

  // For cells that are too large for tiles.
  __device__ __forceinline__ void take_directly() {
    for (Index done = 0; has_line && done < scan.length; ++done) {
      const Index position = scan.position(done);
      const Index cell = first_cell + position * scan.stride;
      static_cast<Result*>(scan.output)[cell] = Operation::step(
          functor, carry, row_at<Operation>(scan.rows, position), input<Layers>()[cell]...);
    }
  }

 private:
  template <class Layer>
  __device__ __forceinline__ const typename Layer::Cell* input() const {
    return static_cast<const typename Layer::Cell*>(scan.inputs[Layer::number]);
  }

  template <class Layer>
  __device__ __forceinline__ static typename Layer::Cell& cell_in(Inputs& inputs, int slot) {
    return static_cast<CellsOf<Layer, warp_lanes * pitch>&>(inputs).cells[slot];
  }

  __device__ __forceinline__ int columns_after(Index done) const {
    return static_cast<int>(smaller<Index>(columns, scan.length - done));
  }

  // Neighbouring threads move cells that are neighbours in memory.
  template <class Visit>
  __device__ __forceinline__ void for_each_own_cell(Index done, const Visit& visit) const {
    constexpr int count = columns * warp_lanes / scan_threads;
    const int thread = threadIdx.x;
    const bool is_along_x = scan.stride == 1;
    const int row = is_along_x ? thread / columns : lane;
    const int column = is_along_x ? thread % columns : thread / warp_lanes;
    const int rows_on = is_along_x ? scan_threads / columns : 0;
    const int columns_on = is_along_x ? 0 : scan_threads / warp_lanes;
    const auto rows_left = static_cast<int>(smaller<Index>(warp_lanes, scan.lines - first_line));
    const int columns_left = columns_after(done);

    const Index cell = (is_along_x ? (first_line + row) * scan.length : first_cell) +
                       scan.position(done + column) * scan.stride;
    const Index cells_on =
        rows_on * scan.length + (scan.position(columns_on) - scan.position(0)) * scan.stride;
#pragma unroll
    for (int n = 0; n < count; ++n) {
      if (row + n * rows_on < rows_left && column + n * columns_on < columns_left)
        visit((row + n * rows_on) * pitch + column + n * columns_on, cell + n * cells_on);
    }
  }

  __device__ __forceinline__ void start_loading(Inputs& inputs, Index done) const {
    for_each_own_cell(done, [&](int slot, Index cell) {
      (start_copy(&cell_in<Layers>(inputs, slot), input<Layers>() + cell), ...);
    });
    if constexpr (!std::is_same_v<Row, NoRow>) {
      const int column = threadIdx.x;
      if (column < columns_after(done))
        start_copy(&inputs.rows[column],
                   static_cast<const Row*>(scan.rows) + scan.position(done + column));
    }
    end_batch_of_copies();
  }

  __device__ __forceinline__ void take_tile(Inputs& inputs, Result* results, int count) {
#pragma unroll 16
    for (int column = 0; column < count; ++column) {
      const int slot = lane * pitch + column;
      results[slot] =
          Operation::step(functor, carry, inputs.rows[column], cell_in<Layers>(inputs, slot)...);
    }
  }
};

template <class Operation>
__global__ void __launch_bounds__(LineWork<Operation>::threads)
    scan_kernel(const __grid_constant__ typename Operation::Functor functor,
                const __grid_constant__ Scan scan) {
  LineWork<Operation> work{functor, scan};
  if constexpr (LineWork<Operation>::columns > 0) {
    work.take_in_tiles();
  } else {
    work.take_directly();
  }
  if (work.has_line && Operation::has_failed(work.carry)) atomicMin(scan.first_failure, work.line);
}

}  // namespace pskel::detail
