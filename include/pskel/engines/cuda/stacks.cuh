// Several steps of a 3D grid's interior, in registers.
//
// This is the strip kernel with planes in place of rows. A block streams along z through a stack
// of planes, and each lane holds a small patch of each. Neighbours along x come by shuffle, and
// those along y through shared memory.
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
  static constexpr int depth = Tuning::shape.depth;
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
    __device__ __forceinline__ void push(const Row (&patch)[lane_rows]) {
      this->drop(plane_rows);
#pragma unroll
      for (int row = 0; row < lane_rows; ++row) {
        this->set((span - 1) * plane_rows + radius + row, patch[row]);
      }
    }

    // Puts the first and last rows of a plane's patch where the lanes beside it can read them.
    __device__ __forceinline__ void publish(int plane, Row* board) const {
#pragma unroll
      for (int n = 0; n < 2 * radius; ++n) {
        const int row = plane * plane_rows + (n < radius ? radius + n : lane_rows + n - radius);
        Row copy;
#pragma unroll
        for (int column = 0; column < lane_cells; ++column) copy[column] = *this->at(column, row);
        board[n * threads + threadIdx.x] = copy;
      }
    }

    // Fetches a plane's neighbours. A lane with none along y takes its own rows, which are real.
    __device__ __forceinline__ void fetch(int plane, const Row* board) {
      const int thread = threadIdx.x;
      const int before = thread >= warp_lanes ? thread - warp_lanes : thread;
      const int after = thread + warp_lanes < threads ? thread + warp_lanes : thread;
#pragma unroll
      for (int n = 0; n < radius; ++n) {
        this->set(plane * plane_rows + n, Row(board[(radius + n) * threads + before]));
        this->set(plane * plane_rows + radius + lane_rows + n, Row(board[n * threads + after]));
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

    template <class Layer>
    __device__ __forceinline__ Surroundings<typename Layer::Cell> surroundings() const {
      if constexpr (Layer::number == 0) {
        return {centre, {Level::pitch, Level::pitch * plane_rows}, place};
      } else {
        const Strides strides = dense_strides(pass.domain.extent);
        return MemorySource<3>{pass.inputs, strides.offset(widen(cell)), strides, place}
            .template surroundings<Layer>();
      }
    }
  };

  // Where a lane's patch lies in each plane. Beyond the grid it takes the last real cells, whose
  // results are dropped. The planner sees that an int can count a plane's cells.
  struct Footing {
    int offsets[lane_rows];
    bool is_stored[lane_rows];

    __device__ __forceinline__ Footing(const Pass& pass, const IntBox& piece, IntPoint corner) {
      const auto width = static_cast<int>(pass.domain.extent.x);
      const int x = ::min(corner.x, (width / lane_cells - 1) * lane_cells);
#pragma unroll
      for (int row = 0; row < lane_rows; ++row) {
        offsets[row] =
            x + width * ::min(corner.y + row, static_cast<int>(pass.domain.extent.y) - 1);
        is_stored[row] = piece.contains({corner.x, corner.y + row, piece.begin.z});
      }
    }
  };

  __device__ __forceinline__ static Index plane_offset(const Pass& pass, int z) {
    const int last = static_cast<int>(pass.domain.extent.z) - 1;
    return Index{::min(z, last)} * static_cast<int>(pass.domain.extent.x * pass.domain.extent.y);
  }

  template <bool Aligned>
  __device__ __forceinline__ static void load(Row (&patch)[lane_rows], const Cell* plane,
                                              const Footing& footing) {
#pragma unroll
    for (int row = 0; row < lane_rows; ++row)
      patch[row].load(plane + footing.offsets[row], Aligned);
  }

  template <bool Aligned>
  __device__ __forceinline__ static void store(const Row (&patch)[lane_rows], Cell* plane,
                                               const Footing& footing) {
#pragma unroll
    for (int row = 0; row < lane_rows; ++row) {
      if (footing.is_stored[row]) patch[row].store(plane + footing.offsets[row], Aligned);
    }
  }

  // Takes a patch of the plane at `corner` through every level.
  __device__ __forceinline__ static void climb(const Rule& rule, const Pass& pass, IntPoint corner,
                                               Row (&patch)[lane_rows], Level (&levels)[depth],
                                               Row* boards) {
    // A star looks sideways only in its middle plane, which is at hand, so one barrier serves all.
    constexpr int board_rows = 2 * radius * threads;
    if constexpr (Mask::is_star && radius > 0) {
#pragma unroll
      for (int level = 0; level < depth; ++level) {
        levels[level].publish(radius + 1, boards + level * board_rows);
      }
      __syncthreads();
    }
#pragma unroll
    for (int level = 0; level < depth; ++level) {
      const Moment now = moment_after(pass.start.step, level, Rule::stages);
      Level& planes = levels[level];
      planes.push(patch);
      if constexpr (!Mask::is_star) {
        planes.publish(span - 1, boards + level * board_rows);
        __syncthreads();
      }
      planes.fetch(Mask::is_star ? radius : span - 1, boards + level * board_rows);
#pragma unroll
      for (int n = 0; n < lane_rows * lane_cells; ++n) {
        const IntPoint in_patch{n % lane_cells, n / lane_cells, -(level + 1) * radius};
        const IntPoint cell = inner_cell<Mask>(corner + in_patch, pass.domain);
        patch[in_patch.y][in_patch.x] = rule.update(
            RegisterSource{planes.at(in_patch.x, radius * plane_rows + radius + in_patch.y), pass,
                           cell, inner_place<Mask>(corner + in_patch, pass, now.step)},
            now.stage);
      }
    }
  }

  template <bool Aligned>
  __device__ __forceinline__ static void stream(const Rule& rule, const Pass& pass,
                                                const IntBox& piece) {
    extern __shared__ __align__(allocation_alignment) unsigned char shared[];
    const Cell* const input = static_cast<const Cell*>(pass.inputs[0]);
    const int thread = threadIdx.x;
    const IntPoint corner =
        piece.begin + IntPoint{thread % warp_lanes * lane_cells - margin,
                               thread / warp_lanes * lane_rows - depth * radius, -depth * radius};
    const Footing footing(pass, piece, corner);

    // Start loading, as far before the piece as all the steps together reach.
    Row ahead[lane_rows];
    Level levels[depth];
    load<Aligned>(ahead, input + plane_offset(pass, corner.z), footing);
#pragma unroll
    for (Level& planes : levels) planes.fill(ahead[0][0]);

#pragma unroll 1
    for (int base = corner.z; base < piece.end.z + depth * radius; base += unroll) {
#pragma unroll
      for (int phase = 0; phase < unroll; ++phase) {
        // Take in one plane, and send for the next.
        const int front = base + phase;
        Row patch[lane_rows];
#pragma unroll
        for (int row = 0; row < lane_rows; ++row) patch[row] = ahead[row];
        load<Aligned>(ahead, input + plane_offset(pass, front + 1), footing);
#pragma unroll
        for (int row = 0; row < lane_rows; ++row) {
          if constexpr (prefetch > 0)
            prefetch_line(input + plane_offset(pass, front + 1 + prefetch) + footing.offsets[row]);
        }

        // Planes take turns with two sets of boards, so that none is written while it is read.
        Row* const boards =
            reinterpret_cast<Row*>(shared) + (front & 1) * depth * 2 * radius * threads;
        climb(rule, pass, corner.with(2, front), patch, levels, boards);

        if (const int z = front - depth * radius; z >= piece.begin.z && z < piece.end.z) {
          store<Aligned>(patch, static_cast<Cell*>(pass.output) + plane_offset(pass, z), footing);
        }
      }
    }
  }

  template <class... Layers>
  __device__ __forceinline__ static void advance(const Rule& rule, const Pass& pass,
                                                 const StripLayout& layout,
                                                 LayerList<Layers...> /*layers*/) {
    if (layout.aligned) {
      stream<true>(rule, pass, layout.pieces[blockIdx.x]);
    } else {
      stream<false>(rule, pass, layout.pieces[blockIdx.x]);
    }
  }
};

}  // namespace pskel::detail
