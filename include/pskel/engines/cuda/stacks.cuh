// Temporal blocking of a 3D grid's interior, in registers: what the literature calls 3.5D blocking.
//
// This is the strip kernel with planes in place of rows. A block streams along z through a stack
// of planes, and each lane holds a small rectangle of each, its `square`. Neighbours along x come
// by shuffle, and those along y through shared memory.
#pragma once

#include "pskel/engines/cuda/lanes.cuh"
#include "pskel/runtime/allocation.hpp"

namespace pskel::detail {

template <class Rule, class Tuning>
struct Stack {
  using Cell = typename Rule::Cell;
  using Mask = typename Rule::MaskType;
  static constexpr int radius = Mask::radius;
  static constexpr int span = 2 * radius + 1;
  static constexpr int levels = Tuning::shape.levels;
  static constexpr int halo = halo_width(radius, levels);
  static constexpr int lane_cells = Tuning::shape.lane_cells;
  static constexpr int lane_rows = Tuning::shape.lane_rows;
  static constexpr int prefetch = Tuning::shape.prefetch;
  static constexpr int threads = Tuning::shape.threads();
  static constexpr int unroll = Tuning::shape.unroll;
  static constexpr int margin = Tuning::shape.margin(radius);
  static constexpr int plane_rows = lane_rows + 2 * radius;
  static_assert(lane_cells == Tuning::shape.group_cells, "a lane loads each row at once");
  static_assert(lane_rows >= radius, "a lane's neighbours along y must be in the next lane");

  using Row = Group<Cell, lane_cells>;

  // The planes that one level keeps, one after another, each with room for its neighbours.
  struct Level : Window<Cell, span * plane_rows, lane_cells, radius> {
    __device__ __forceinline__ void push(const Row (&square)[lane_rows]) {
      this->drop(plane_rows);
#pragma unroll
      for (int row = 0; row < lane_rows; ++row) {
        this->set((span - 1) * plane_rows + radius + row, square[row]);
      }
    }

    // Puts the first and last rows of a plane's square in shared memory, for the next warps.
    __device__ __forceinline__ void publish(int plane, Row* edges) const {
#pragma unroll
      for (int n = 0; n < 2 * radius; ++n) {
        const int row = plane * plane_rows + (n < radius ? radius + n : lane_rows + n - radius);
        Row copy;
#pragma unroll
        for (int column = 0; column < lane_cells; ++column) copy[column] = *this->at(column, row);
        edges[n * threads + threadIdx.x] = copy;
      }
    }

    // Fetches a plane's neighbours. A lane with none along y takes its own rows, which are real.
    __device__ __forceinline__ void fetch(int plane, const Row* edges) {
      const int thread = threadIdx.x;
      const int before = thread >= warp_lanes ? thread - warp_lanes : thread;
      const int after = thread + warp_lanes < threads ? thread + warp_lanes : thread;
#pragma unroll
      for (int n = 0; n < radius; ++n) {
        this->set(plane * plane_rows + n, Row(edges[(radius + n) * threads + before]));
        this->set(plane * plane_rows + radius + lane_rows + n, Row(edges[n * threads + after]));
      }
      constexpr int unread = Mask::is_star ? radius : 0;  // A star has no corners.
#pragma unroll
      for (int row = unread; row < plane_rows - unread; ++row)
        this->exchange(plane * plane_rows + row);
    }
  };

  // A source for Rule::update. Registers are too few for the fields, so the caches serve those.
  struct RegisterSource {
    const Cell* centre;
    const Pass& pass;
    IntPoint cell;
    Place place;

    template <class Layer, class T = typename Layer::Cell>
    __device__ __forceinline__ Surroundings<T> surroundings() const {
      if constexpr (Layer::number == 0) {
        return Surroundings<T>::around(centre, {Level::pitch, Level::pitch * plane_rows}, place);
      } else {
        return Surroundings<T>::around(&pass.input_at<Layer>(widen(cell)),
                                       pass.patch(nullptr).strides, place);
      }
    }
  };

  // Where a lane's square lies in each plane. Beyond the grid it takes the last real cells, whose
  // results are dropped. The planner sees that an int can count a plane's cells.
  struct RowPlaces {
    int offsets[lane_rows];
    bool is_stored[lane_rows];

    __device__ __forceinline__ RowPlaces(const Pass& pass, const IntBox& tile, IntPoint corner) {
      const auto width = static_cast<int>(pass.domain.extent.x);
      const int x = ::min(corner.x, (width / lane_cells - 1) * lane_cells);
#pragma unroll
      for (int row = 0; row < lane_rows; ++row) {
        const int y = ::min(corner.y + row, static_cast<int>(pass.domain.extent.y) - 1);
        offsets[row] = static_cast<int>(pass.patch(nullptr).offset({x, y, 0}));
        is_stored[row] = tile.contains({corner.x, corner.y + row, tile.begin.z});
      }
    }
  };

  __device__ __forceinline__ static Index plane_offset(const Pass& pass, int z) {
    const int last = static_cast<int>(pass.domain.extent.z) - 1;
    return Index{::min(z, last)} * static_cast<int>(pass.patch(nullptr).strides.plane);
  }

  template <bool Aligned>
  __device__ __forceinline__ static void load(Row (&square)[lane_rows], const Cell* plane,
                                              const RowPlaces& rows) {
#pragma unroll
    for (int row = 0; row < lane_rows; ++row) square[row].load(plane + rows.offsets[row], Aligned);
  }

  template <bool Aligned>
  __device__ __forceinline__ static void store(const Row (&square)[lane_rows], Cell* plane,
                                               const RowPlaces& rows) {
#pragma unroll
    for (int row = 0; row < lane_rows; ++row) {
      if (rows.is_stored[row]) square[row].store(plane + rows.offsets[row], Aligned);
    }
  }

  // Takes a square of the plane at `corner` through every level.
  __device__ __forceinline__ static void take_levels(const Rule& rule, const Pass& pass,
                                                     IntPoint corner, Row (&square)[lane_rows],
                                                     Level (&windows)[levels], Row* shared_rows) {
    // A star reads along y only in its middle plane, which every level has already. So they all
    // publish their rows at once, behind one barrier.
    constexpr int level_rows = 2 * radius * threads;
    if constexpr (Mask::is_star && radius > 0) {
#pragma unroll
      for (int level = 0; level < levels; ++level) {
        windows[level].publish(radius + 1, shared_rows + level * level_rows);
      }
      __syncthreads();
    }
#pragma unroll
    for (int level = 0; level < levels; ++level) {
      const Moment now = moment_after(pass.start.step, level, Rule::stages);
      Level& planes = windows[level];
      planes.push(square);
      if constexpr (!Mask::is_star) {
        planes.publish(span - 1, shared_rows + level * level_rows);
        __syncthreads();
      }
      planes.fetch(Mask::is_star ? radius : span - 1, shared_rows + level * level_rows);
#pragma unroll
      for (int n = 0; n < lane_rows * lane_cells; ++n) {
        const IntPoint in_square{n % lane_cells, n / lane_cells, -halo_width(radius, level + 1)};
        const IntPoint cell = inner_cell<Mask>(corner + in_square, pass.domain);
        square[in_square.y][in_square.x] = rule.update(
            RegisterSource{planes.at(in_square.x, radius * plane_rows + radius + in_square.y), pass,
                           cell, inner_place<Mask>(corner + in_square, pass, now.step)},
            now.stage);
      }
    }
  }

  template <bool Aligned>
  __device__ __forceinline__ static void stream(const Rule& rule, const Pass& pass,
                                                const IntBox& tile) {
    extern __shared__ __align__(allocation_alignment) unsigned char shared[];
    const Cell* const input = static_cast<const Cell*>(pass.inputs[0]);
    const int thread = threadIdx.x;
    const IntPoint corner = tile.begin + IntPoint{thread % warp_lanes * lane_cells - margin,
                                                  thread / warp_lanes * lane_rows - halo, -halo};
    const RowPlaces rows(pass, tile, corner);

    // Start loading, from the first plane of the halo.
    Row ahead[lane_rows];
    Level windows[levels];
    load<Aligned>(ahead, input + plane_offset(pass, corner.z), rows);
#pragma unroll
    for (Level& planes : windows) planes.fill(ahead[0][0]);

#pragma unroll 1
    for (int base = corner.z; base < tile.end.z + halo; base += unroll) {
#pragma unroll
      for (int turn = 0; turn < unroll; ++turn) {
        // Take in one plane, and send for the next.
        const int front = base + turn;
        Row square[lane_rows];
#pragma unroll
        for (int row = 0; row < lane_rows; ++row) square[row] = ahead[row];
        load<Aligned>(ahead, input + plane_offset(pass, front + 1), rows);
#pragma unroll
        for (int row = 0; row < lane_rows; ++row) {
          if constexpr (prefetch > 0)
            prefetch_line(input + plane_offset(pass, front + 1 + prefetch) + rows.offsets[row]);
        }

        // Double buffering: no thread writes shared rows that a slower one still reads.
        Row* const shared_rows = reinterpret_cast<Row*>(shared) + (front & 1) * 2 * halo * threads;
        take_levels(rule, pass, corner.with(2, front), square, windows, shared_rows);

        if (const int z = front - halo; z >= tile.begin.z && z < tile.end.z) {
          store<Aligned>(square, static_cast<Cell*>(pass.output) + plane_offset(pass, z), rows);
        }
      }
    }
  }

  template <class... Layers>
  __device__ __forceinline__ static void advance(const Rule& rule, const Pass& pass,
                                                 const StripLayout& layout,
                                                 LayerList<Layers...> /*layers*/) {
    if (layout.aligned) {
      stream<true>(rule, pass, layout.tiles[blockIdx.x]);
    } else {
      stream<false>(rule, pass, layout.tiles[blockIdx.x]);
    }
  }
};

}  // namespace pskel::detail
