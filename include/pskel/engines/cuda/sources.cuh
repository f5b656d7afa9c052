// Adds the sources' values where a kernel does not. Only the tile kernel does, so that the fast
// kernels need no change.
#pragma once

#include "pskel/engines/cuda/tiles.cuh"

namespace pskel::detail {

// Exchanges a leapfrog's `now` and `before`: see VolumeLayout::has_turned.
template <class Rule, int... Numbers>
__device__ __forceinline__ void turn(typename Rule::Cell& cell,
                                     std::integer_sequence<int, Numbers...> /*words*/) {
  using Cell = typename Rule::Cell;
  constexpr Update promise = Rule::template update_at<0>;
  constexpr WordSet before = promise.before;
  constexpr int lag = promise.lag;
  const Cell old = cell;
  const auto exchange = [&]<int Number>(std::integral_constant<int, Number>) {
    if constexpr ((before >> Number & 1) != 0) {
      WordOf<Cell, Number>::set(cell, WordOf<Cell, Number - lag>::get(old));
      WordOf<Cell, Number - lag>::set(cell, WordOf<Cell, Number>::get(old));
    }
  };
  (exchange(std::integral_constant<int, Numbers>{}), ...);
}

// After a launch of one step or less, the sources are added to the output.
template <class Rule>
__global__ void __launch_bounds__(probe_threads)
    inject_kernel(const __grid_constant__ Pass pass, [[maybe_unused]] bool has_turned) {
  using Cell = typename Rule::Cell;
  const Injection& injection = pass.injection;
  const Index first = Index{blockIdx.x} * probe_threads + threadIdx.x;
  if (first >= injection.count || !is_first_of_cell(injection, first)) return;

  const auto turn_if_due = [&]([[maybe_unused]] Cell& cell) {
    if constexpr (Rule::template update_at<0>.before != 0) {
      if (has_turned) turn<Rule>(cell, WordNumbers<Cell>{});
    }
  };
  for_each_image(pass.domain, pass.target, injection.inlets[first].cell, [&](Point image) {
    Cell cell = cell_of<Cell>(pass, pass.output, image);
    turn_if_due(cell);
    add_inlets(injection, first, pass.start.step, &cell);
    turn_if_due(cell);
    store_cell(pass, image, cell);
  });
}

__device__ inline bool has_source(const Pass& pass, const Box& cells) {
  const Injection near = pass.injection.near(pass.domain, cells);
  bool is_found = false;
  for (Index n = 0; n < near.count && !is_found; ++n)
    for_each_image(pass.domain, cells, near.inlets[n].cell,
                   [&](Point /*image*/) { is_found = true; });
  return is_found;
}

// Returns to all of a block's threads the number of one that is due. It borrows shared memory.
__device__ __forceinline__ int elect(bool is_due) {
  extern __shared__ __align__(allocation_alignment) unsigned char shared[];
  int* const ballot_box = reinterpret_cast<int*>(shared);
  if (is_due) atomicExch(ballot_box, static_cast<int>(threadIdx.x));
  __syncthreads();
  const int elected = *ballot_box;
  __syncthreads();
  return elected;
}

// After a longer pass, the cells that a source has reached are wrong. So each tile that holds any
// is worked out again from the input. Each thread looks at one tile, and then the block mends.
template <class Rule>
__global__ void __launch_bounds__(most_tile_threads, 1)
    mend_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                const __grid_constant__ MendLayout layout) {
  constexpr int rank = Rule::rank;
  const Index count = layout.tiles.count();
  for (Index first = blockIdx.x; first < count; first += Index{blockDim.x} * gridDim.x) {
    // The tiles around one source go to different blocks.
    const auto number_of = [&](Index thread) { return first + thread * gridDim.x; };
    bool is_due = number_of(threadIdx.x) < count;
    if (is_due) {
      const Box own = layout.tiles[number_of(threadIdx.x)];
      is_due = has_source(pass, {own.begin + layout.reach.begin, own.end + layout.reach.end});
    }
    while (__syncthreads_or(is_due) != 0) {
      const int elected = elect(is_due);
      if (elected == static_cast<int>(threadIdx.x)) is_due = false;
      const Box wide = layout.tiles[number_of(elected)];
      const IntBox cells = flat<rank>({in_ints(wide.begin), in_ints(wide.end)});
      Tile<Rule, true> tile{rule, pass, layout.frames};
      tile.template load<rank == 3>(cells, typename Rule::Layers{});
      for (int level = 1; level <= pass.levels; ++level) tile.template advance<1>(cells, level);
      for_each_segment<rank, 1>(cells, [&](IntPoint cell, int /*left*/) {
        store_cell(pass, widen(cell), tile.current()[tile.offset(cell)]);
      });
    }
  }
}

}  // namespace pskel::detail
