// Several steps of a tile in shared memory, with any rank, mask and boundary. It serves small
// grids, functors that the strip kernels cannot hold, and the rim around those kernels.
#pragma once

#include "pskel/engines/cuda/numbering.cuh"
#include "pskel/engines/cuda/runs.cuh"
#include "pskel/runtime/allocation.hpp"

namespace pskel::detail {

// A tile's buffers in shared memory: one for each layer, and one for the grid's next step.
template <class Rule>
struct Tile {
  using Cell = typename Rule::Cell;
  static constexpr int rank = Rule::rank;

  const Rule& rule;
  const Pass& pass;
  const TileLayout& layout;
  IntBox frame = {};  // The tile with its halo.
  void* layers[Rule::layer_count] = {};
  Cell* next = nullptr;

  __device__ __forceinline__ IntPoint reach() const {
    const int radius = pass.domain.radius;
    return {radius, rank > 1 ? radius : 0, rank > 2 ? radius : 0};
  }
  __device__ __forceinline__ IntBox present() const { return flat<rank>(layout.present); }
  __device__ __forceinline__ Cell* current() const { return static_cast<Cell*>(layers[0]); }
  __device__ __forceinline__ Strides strides() const {
    return {frame.size().x, frame.size().x * frame.size().y};
  }
  __device__ __forceinline__ int offset(IntPoint cell) const {
    const IntPoint from = cell - frame.begin;
    return from.x + frame.size().x * (from.y + frame.size().y * from.z);
  }

  // Where a cell lies that may be beyond the end of a periodic axis.
  __device__ __forceinline__ Place place_at(IntPoint cell, std::int64_t step) const {
    const auto wrap = [&](int axis) {
      const int length = static_cast<int>(pass.domain.extent[axis]);
      const int index = cell[axis];
      return axis >= rank || (index >= 0 && index < length) ? index : (index % length + length) % length;
    };
    return place_of({wrap(0), wrap(1), wrap(2)}, pass.domain.extent, step);
  }

  // Takes room for a layer from `unused`, and loads it. A field's halo is loaded now, once.
  template <class Layer>
  __device__ __forceinline__ void load(unsigned char*& unused) {
    using T = typename Layer::Cell;
    T* const buffer = reinterpret_cast<T*>(unused);
    layers[Layer::number] = buffer;
    unused += layout.buffer_cells * sizeof(T);

    // Several loads go out before the first is awaited.
    constexpr int batch = sizeof(T) <= 8 ? 4 : 1;
    const Domain& domain = pass.domain;
    const T* const source = static_cast<const T*>(pass.inputs[Layer::number]);
    const Numbering<rank> cells(Layer::number == 0 ? frame.within(present()) : frame);
#pragma unroll 1
    for (int first = threadIdx.x; first < cells.count(); first += batch * tile_threads) {
      Slots<T, batch> values;
      int offsets[batch];
#pragma unroll
      for (int n = 0; n < batch; ++n) {
        const IntPoint cell = cells[min(first + n * tile_threads, cells.count() - 1)];
        const Point inside{domain.map(0, cell.x), rank > 1 ? domain.map(1, cell.y) : 0,
                           rank > 2 ? domain.map(2, cell.z) : 0};
        values[n] = source[dense_strides(domain.extent).offset(inside)];
        offsets[n] = offset(cell);
      }
#pragma unroll
      for (int n = 0; n < batch; ++n) {
        if (first + n * tile_threads >= cells.count()) break;
        buffer[offsets[n]] = values[n];
        if constexpr (Layer::number == 0) next[offsets[n]] = values[n];  // Fixed cells stay so.
      }
    }
  }

  // Writes the boundary's values at the sites that `readers` will read. Each face has its own warps.
  __device__ __forceinline__ void fill_halo(const IntBox& readers, std::int64_t step) const {
    constexpr int team = tile_threads / warp_lanes / (2 * rank) * warp_lanes;
    const int face = threadIdx.x / team;
    if (face >= 2 * rank) return;
    const Numbering<rank> sites(halo_of(readers, face, present(), reach(), pass.domain.is_star));
    const PatchReader<Cell> cell_at{{current(), widen(frame.begin), strides()}};
#pragma unroll 1
    for (int number = threadIdx.x % team; number < sites.count(); number += team) {
      const IntPoint site = sites[number];
      current()[offset(site)] = rule.beyond_walls(pass.domain, widen(site), step, cell_at);
    }
  }

  // One step of `cells`, in runs along the slowest axis. The last run is moved back to fit.
  template <int Run>
  __device__ __forceinline__ void update(const IntBox& cells, std::int64_t step) const {
    constexpr int axis = rank - 1;
    const IntPoint along = IntPoint{}.with(axis, 1);
    const Index stride = strides().offset(widen(along));
    for_each_cell<rank>(cells.with(axis, 0, (cells.size()[axis] + Run - 1) / Run), [&](IntPoint run) {
      const int wanted = cells.begin[axis] + run[axis] * Run;
      const IntPoint first = run.with(axis, min(wanted, cells.end[axis] - Run));
      const Slots<Cell, Run> results =
          update_run<Run>(rule, layers, offset(first), stride, strides(),
                          [&](int n) { return place_at(first + along * n, step); });
#pragma unroll
      for (int n = 0; n < Run; ++n) {
        if (first[axis] + n >= wanted) next[offset(first) + n * stride] = results[n];
      }
    });
  }

  template <int Run, class... Layers>
  __device__ __forceinline__ void advance(const IntBox& tile, LayerList<Layers...> /*layers*/) {
    // Load the tile, with a halo as deep as all the steps together reach.
    extern __shared__ __align__(allocation_alignment) unsigned char shared[];
    frame = tile.grown(reach() * pass.depth).within(present().grown(reach()));
    next = reinterpret_cast<Cell*>(shared);
    unsigned char* unused = shared + layout.buffer_cells * sizeof(Cell);
    (load<Layers>(unused), ...);

    // Each step is right on a smaller box than the one before, and the last on the tile.
    for (int done = 0; done < pass.depth; ++done) {
      const IntBox readers =
          tile.grown(reach() * (pass.depth - 1 - done)).within(flat<rank>(layout.updated));
      __syncthreads();
      if (readers.empty()) break;
      if (const IntBox reached = readers.grown(reach()); reached.within(present()) != reached) {
        fill_halo(readers, pass.step + done);
        __syncthreads();
      }
      if (Run > 1 && readers.size()[rank - 1] >= Run) {
        update<Run>(readers, pass.step + done);
      } else {
        update<1>(readers, pass.step + done);
      }
      Cell* const written = next;
      next = current();
      layers[0] = written;
    }

    __syncthreads();
    const Patch output{pass.output, {}, dense_strides(pass.domain.extent)};
    for_each_cell<rank>(tile, [&](IntPoint cell) { output.at<Cell>(widen(cell)) = current()[offset(cell)]; });
  }
};

template <class Rule, int Run>
__global__ void __launch_bounds__(tile_threads, sizeof(typename Rule::Cell) <= 8 ? 2 : 1)
    tile_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                const __grid_constant__ TileLayout layout) {
  int number = blockIdx.x;
  const Tiling* region = layout.regions;
  for (; number >= region->counts.volume(); ++region) number -= region->counts.volume();
  Tile<Rule>{rule, pass, layout}.template advance<Run>(flat<Rule::rank>((*region)[number]),
                                                       typename Rule::Layers{});
}

}  // namespace pskel::detail
