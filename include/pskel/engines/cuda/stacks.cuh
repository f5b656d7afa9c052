// Temporal blocking of a 3D grid, in registers: what the literature calls 3.5D blocking.
//
// This is the strip kernel with planes in place of rows. A block streams along z through a stack of
// planes, which arrive in a ring in shared memory. The first level reads them there, and each later
// one keeps its own in registers. Neighbours along x come by shuffle, and those along y through
// shared memory.
#pragma once

#include "pskel/engines/cuda/stack_level.cuh"
#include "pskel/runtime/allocation.hpp"

namespace pskel::detail {

template <class Rule, class Tuning, bool Aligned>
class Stack {
  using Cell = typename Rule::Cell;
  static constexpr int radius = Rule::MaskType::radius;
  static constexpr bool is_star = Rule::MaskType::is_star;
  using Seat = StackSeat<Cell, radius, Tuning, Aligned>;
  using Level = StackLevel<Rule, Seat>;
  using Row = typename Seat::Row;
  using Square = typename Seat::Square;

  static constexpr int span = 2 * radius + 1;
  static constexpr int levels = Tuning::shape.levels;
  static constexpr int halo = Seat::halo;
  static constexpr int lane_rows = Seat::lane_rows;
  static constexpr int slots = span + Tuning::shape.ahead;
  static constexpr int unroll = Aligned ? Tuning::shape.unroll : 1;
  static constexpr bool takes_walls = Tuning::shape.takes_walls && radius > 0;
  static_assert(is_star || !takes_walls, "it writes no ghost cells in corners");

  // Each warp's part of shared memory. On a *board* it shows the next warps its first and last
  // rows. There are two sets, so that no warp writes one that a slower warp still reads.
  static constexpr int board_rows = larger(2 * radius, 1);
  struct Shared {
    typename Seat::WarpRows ring[slots];
    Row boards[2][levels - 1][board_rows][warp_lanes];
  };
  static_assert(sizeof(Shared) == Tuning::shape.warp_shared_cells(radius) * sizeof(Cell));

 public:
  __device__ __forceinline__ static void advance(const Rule& rule, const Pass& pass,
                                                 const StackLayout& layout) {
    Stack stack(rule, pass, layout);
    const int first = stack.seat_.tile.begin.z - halo + 2 * radius;
    const int end = stack.seat_.tile.end.z + halo;
    if constexpr (Tuning::shape.skips_walls && takes_walls) {
      // All the block's warps take one loop, since they share its barriers. See warp_number for the
      // shuffle.
      const int meets_wall =
          __syncthreads_or((stack.faces_at(first) | stack.faces_at(end - 1)) != 0);
      if (__shfl_sync(all_lanes, meets_wall, 0) == 0) {
        stack.template take_planes<false>(first, end);
      } else {
        stack.template take_planes<true>(first, end);
      }
    } else {
      stack.template take_planes<takes_walls>(first, end);
    }
    await_copies<0>();
  }

 private:
  __device__ __forceinline__ Stack(const Rule& rule, const Pass& pass, const StackLayout& layout)
      : rule_(rule), pass_(pass), seat_(layout) {
#pragma unroll 1
    for (int slot = 0; slot < slots - 1; ++slot) send_for(seat_.tile.begin.z - halo + slot, slot);

    // Until the levels have filled, results are dropped. The functor must still see real cells.
    await_copies<slots - 2>();
    __syncwarp();
    const Cell any_cell = shared().ring[0][0][seat_.lane][0];
    unrolled<levels - 1>([&](int number) __attribute__((always_inline)) {
      later_levels_[number].fill(any_cell);
      if constexpr (is_star) show(number, radius, 0);
    });
  }

  // The FaceWork that this warp has while plane `front` comes in.
  __device__ __forceinline__ unsigned faces_at(int front) const {
    const StackLayout& layout = seat_.layout;
    const bool is_near_end = front < halo + radius || front >= layout.axes[2].length;
    return seat_.faces_of_warp |
           (is_near_end ? layout.face_work & FaceWork::of_axis(2, FaceWork::any) : 0);
  }

  template <bool Walls>
  __device__ __forceinline__ void take_planes(int first, int end) {
#pragma unroll 1
    for (int base = first; base < end; base += unroll) {
      unrolled<unroll>([&](int turn)
                           __attribute__((always_inline)) { take_plane<Walls>(base + turn); });
    }
  }

  // `front` is the plane that comes in. One plane goes out, which lies a halo behind it.
  template <bool Walls>
  __device__ __forceinline__ void take_plane(int front) {
    // After this barrier the front is here, and no warp still reads the plane before the oldest.
    await_copies<slots - span - 1>();
    __syncthreads();
    if constexpr (!Walls) send_ahead(front);

    // Few warps ever meet a face, and all that the others pay is a branch at each level.
    if constexpr (Walls) faces_ = faces_at(front);

    Square square;
    Level first;
    read_ring<true>(first);
    if constexpr (Walls) {
      if (faces_ != 0) write_ghosts<0>(first, front - radius);
    }
    read_ring<false>(first);
    if constexpr (Walls) send_ahead(front);
    take_level<0, Walls>(first, front - radius, square);

    const int z = front - halo;
    seat_.store(square, seat_.plane(pass_.output, z), holds(seat_.tile, 2, z),
                shared().ring[oldest_]);
    oldest_ = slot_of(1);
    parity_ ^= 1;
  }

  // Leaves in `square` what this level and the later ones make, starting from plane z.
  template <int Number, bool Walls>
  __device__ __forceinline__ void take_level(Level& level, int z, Square& square) {
    update(level, z, moment_after(pass_.start.step, Number, Rule::stages), square);
    if constexpr (Number + 1 < levels) {
      Level& next = later_levels_[Number];
      next.drop_oldest();
      next.set_newest(square);
      if constexpr (is_star) {
        // A star needs neighbours only in its middle plane, which was shown at the turn before.
        surround_from_boards(Number, radius);
        if constexpr (Walls) {
          if (faces_ != 0) {
            keep_fixed(level, z, square);
            next.set_newest(square);
            write_ghosts<Number + 1>(next, z - radius);
          }
        }
        show(Number, radius + 1, parity_ ^ 1);
      } else {
        show(Number, span - 1, parity_);
        __syncthreads();
        surround_from_boards(Number, span - 1);
      }
      take_level<Number + 1, Walls>(next, z - radius, square);
    } else if constexpr (Walls) {
      keep_fixed(level, z, square);
    }
  }

  // Most stencils have one rule on all their faces, and so take only one of the first three.
  template <int Number>
  __device__ __forceinline__ void write_ghosts(Level& level, int z) const {
    const auto write = [&]<unsigned Work> {
      if ((faces_ & (FaceWork::of_axis(0, Work) | FaceWork::of_axis(1, Work))) != 0) {
        level.template write_ghosts<Work>(rule_, seat_);
      }
    };
    write.template operator()<FaceWork::clamp | FaceWork::reflect>();
    write.template operator()<FaceWork::mirror>();
    write.template operator()<FaceWork::constant>();
    if constexpr (Number == 0) {
      if ((faces_ & FaceWork::of_axis(2, FaceWork::constant)) != 0) write_constant_planes(z);
    } else if ((faces_ & FaceWork::of_axis(2, FaceWork::ghosts)) != 0) {
      level.write_ghost_planes(rule_, seat_.layout.axes[2], z);
    }
  }

  // The ring's planes came through the boundary, and lack only its constants.
  __device__ __forceinline__ void write_constant_planes(int z) const {
#pragma unroll 1
    for (int n = 0; n < span * lane_rows * Seat::lane_cells; ++n) {
      const auto [x, y, plane] = unravel(n, IntPoint{Seat::lane_cells, lane_rows, span});
      const int face = seat_.layout.axes[2].constant_face(z + plane - radius);
      if (face >= 0 && plane != radius)
        shared().ring[slot_of(plane)][y][seat_.lane][x] = rule_.constants[face];
    }
  }

  __device__ __forceinline__ void keep_fixed(Level& level, int z, Square& results) const {
    if ((faces_ & FaceWork::of_all(FaceWork::fixed)) == 0) return;
    level.keep_fixed(seat_, results);
    if ((faces_ & FaceWork::of_axis(2, FaceWork::fixed)) == 0) return;
    if (!holds(seat_.layout.updated, 2, z)) level.keep_plane(results);
  }

  // The planes that need no neighbours come later, so that they take their registers only briefly.
  template <bool Surrounded>
  __device__ __forceinline__ void read_ring(Level& level) const {
#pragma unroll
    for (int plane = 0; plane < span; ++plane) {
      if ((!is_star || plane == radius) != Surrounded) continue;
      const int slot = slot_of(plane);
#pragma unroll
      for (int y = 0; y < lane_rows; ++y) level.set(y, plane, shared().ring[slot][y][seat_.lane]);
      if (radius == 0 || !Surrounded) continue;
      level.surround(plane, &shared(-1).ring[slot][lane_rows - larger(radius, 1)][seat_.lane],
                     &shared(1).ring[slot][0][seat_.lane]);
    }
  }

  __device__ __forceinline__ void show(int number, int plane, int parity) {
#pragma unroll
    for (int n = 0; n < 2 * radius; ++n) {
      shared().boards[parity][number][n][seat_.lane] =
          later_levels_[number].get(n < radius ? n : lane_rows - 2 * radius + n, plane);
    }
  }

  __device__ __forceinline__ void surround_from_boards(int number, int plane) {
    later_levels_[number].surround(plane, &shared(-1).boards[parity_][number][radius][seat_.lane],
                                   &shared(1).boards[parity_][number][0][seat_.lane]);
  }

  // A source for Rule::update. Registers are too few for the fields, so the caches serve those.
  struct RegisterSource {
    const Cell* centre;
    const Pass& pass;
    IntPoint cell;
    Place place;

    template <class Layer, class T = typename Layer::Cell>
    __device__ __forceinline__ Surroundings<T> surroundings() const {
      if constexpr (Layer::number == 0) {
        return Surroundings<T>::around(centre, {Level::pitch, Level::area}, place);
      } else {
        return Surroundings<T>::around(&pass.input_at<Layer>(widen(cell)),
                                       pass.patch(nullptr).strides, place);
      }
    }
  };

  __device__ __forceinline__ void update(Level& level, int z, Moment now, Square& results) const {
#pragma unroll
    for (int n = 0; n < lane_rows * Seat::lane_cells; ++n) {
      const int x = n % Seat::lane_cells;
      const int y = n / Seat::lane_cells;
      const IntPoint cell = seat_.layout.nearest_told(seat_.corner + IntPoint{x, y, z});
      results[y][x] = rule_.update(RegisterSource{&level.at(x, y, radius), pass_, cell,
                                                  place_in_part<3>(cell, pass_, now.step)},
                                   now.stage);
    }
  }

  // Its address takes a long chain of instructions. Where no branch parts those from a level's
  // arithmetic, the compiler hides them in it: that made heat a quarter faster.
  __device__ __forceinline__ void send_ahead(int front) const {
    send_for(front + slots - span, slot_of(slots - 1));
  }

  // Beyond a face, that is the plane which the boundary gives. Past the halo it takes the last one
  // again, which is in the cache.
  __device__ __forceinline__ void send_for(int wanted, int slot) const {
    const AxisFold& fold = seat_.layout.axes[2];
    const int z = ::min(wanted, seat_.tile.end.z + halo - 1);
    seat_.start_loading(seat_.plane(pass_.inputs[0], fold(z)), shared().ring[slot]);
    end_batch_of_copies();
  }

  // Of the plane so many after the oldest.
  __device__ __forceinline__ int slot_of(int plane) const {
    return oldest_ + plane < slots ? oldest_ + plane : oldest_ + plane - slots;
  }

  // A warp with no neighbour takes its own rows, which are at least real cells.
  __device__ __forceinline__ Shared& shared(int warps_further = 0) const {
    extern __shared__ __align__(allocation_alignment) unsigned char memory[];
    const int warp = ::max(::min(seat_.warp + warps_further, seat_.warps - 1), 0);
    return reinterpret_cast<Shared*>(memory)[warps_further == 0 ? seat_.warp : warp];
  }

  const Rule& rule_;
  const Pass& pass_;
  const Seat seat_;
  Level later_levels_[levels - 1];
  int oldest_ = 0;      // The slot of the first level's first plane.
  int parity_ = 0;      // Which set of boards is being read.
  unsigned faces_ = 0;  // The FaceWork that this warp has at this turn.
};

}  // namespace pskel::detail
