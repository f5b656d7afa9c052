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

  // Runs go along this axis. On a line they would keep the loads from coalescing.
  static constexpr int axis = rank - 1;
  static constexpr int move_run = rank == 1 || sizeof(Cell) > 8 ? 1 : 8;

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
  __device__ __forceinline__ static IntPoint along() { return IntPoint{}.with(axis, 1); }
  __device__ __forceinline__ int stride() const {
    return static_cast<int>(strides().offset(widen(along())));
  }
  __device__ __forceinline__ int offset(IntPoint cell) const {
    const IntPoint from = cell - frame.begin;
    return from.x + frame.size().x * (from.y + frame.size().y * from.z);
  }

  // Where a cell lies that may be beyond the end of a periodic axis.
  __device__ __forceinline__ Place place_at(IntPoint cell, std::int64_t step) const {
    const auto wrap = [&](int which) {
      const int length = static_cast<int>(pass.domain.extent[which]);
      const int index = cell[which];
      return which >= rank || (index >= 0 && index < length) ? index
                                                             : (index % length + length) % length;
    };
    return pass.domain.template place<rank>({wrap(0), wrap(1), wrap(2)}, step);
  }

  // Takes room for a layer from `unused`, and loads it. A field's halo is loaded now, once.
  template <class Layer>
  __device__ __forceinline__ void load_layer(unsigned char*& unused) {
    using T = typename Layer::Cell;
    T* const buffer = reinterpret_cast<T*>(unused);
    layers[Layer::number] = buffer;
    unused += layout.buffer_cells * sizeof(T);

    // All of a run's loads go out before the first is awaited.
    const Domain& domain = pass.domain;
    const Strides dense = dense_strides(domain.extent);
    const IntBox cells = Layer::number == 0 ? frame.within(present()) : frame;
    for_each_run<rank, move_run>(cells, [&](IntPoint first, int left) {
      const Point across{rank > 1 ? domain.map(0, first.x) : 0,
                         rank > 2 ? domain.map(1, first.y) : 0, 0};
      const T* const line =
          static_cast<const T*>(pass.inputs[Layer::number]) + dense.offset(across);
      Slots<T, move_run> values;
#pragma unroll
      for (int n = 0; n < move_run; ++n) {
        if (n < left)
          values[n] = line[domain.map(axis, first[axis] + n) * dense.offset(widen(along()))];
      }
#pragma unroll
      for (int n = 0; n < move_run; ++n) {
        if (n >= left) continue;
        const int at = offset(first) + n * stride();
        buffer[at] = values[n];
        if constexpr (Layer::number == 0) next[at] = values[n];  // Fixed cells stay so.
      }
    });
  }

  __device__ __forceinline__ void store(const IntBox& tile) const {
    const Patch output = dense_patch(pass.output, pass.domain.extent);
    for_each_run<rank, move_run>(tile, [&](IntPoint first, int left) {
      Cell* const line = &output.at<Cell>(widen(first));
#pragma unroll
      for (int n = 0; n < move_run; ++n) {
        if (n < left)
          line[n * output.strides.offset(widen(along()))] = current()[offset(first) + n * stride()];
      }
    });
  }

  // A bit for each wall that the mask reaches past from `readers`.
  __device__ __forceinline__ unsigned walls_reached(const IntBox& readers) const {
    const IntBox reached = readers.grown(reach());
    unsigned faces = 0;
#pragma unroll
    for (int which = 0; which < rank; ++which) {
      if (reached.begin[which] < present().begin[which]) faces |= 1 << 2 * which;
      if (reached.end[which] > present().end[which]) faces |= 2 << 2 * which;
    }
    return faces;
  }

  // Writes the boundary's values at the sites beyond those walls that `readers` will read.
  __device__ __forceinline__ void fill_halo(const IntBox& readers, unsigned faces,
                                            Moment moment) const {
    const PatchReader<Cell> cell_at{{current(), widen(frame.begin), strides()}};
#pragma unroll 1
    for (int face = 0; faces >> face != 0; ++face) {
      if ((faces >> face & 1) == 0) continue;
      const IntBox sites = halo_of(readers, face, present(), reach(), pass.domain.is_star);
      for_each_run<rank, 1>(sites, [&](IntPoint site, int /*left*/) {
        current()[offset(site)] = rule.beyond_walls(pass.domain, widen(site), moment, cell_at);
      });
    }
  }

  // One level of `cells`, in runs along the slowest axis. The last run is moved back to fit.
  template <int Run>
  __device__ __forceinline__ void update(const IntBox& cells, Moment moment) const {
    for_each_run<rank, Run>(cells, [&](IntPoint wanted, int left) {
      const int moved = ::max(Run - left, 0);
      const IntPoint first = wanted - along() * moved;
      const Slots<Cell, Run> results =
          update_run<Run>(rule, moment.stage, layers, offset(first), stride(), strides(),
                          [&](int n) { return place_at(first + along() * n, moment.step); });
#pragma unroll
      for (int n = 0; n < Run; ++n) {
        if (n >= moved) next[offset(first) + n * stride()] = results[n];
      }
    });
  }

  // Loads the tile, with a halo as deep as all the levels together reach.
  template <class... Layers>
  __device__ __forceinline__ void load(const IntBox& tile, LayerList<Layers...> /*layers*/) {
    extern __shared__ __align__(allocation_alignment) unsigned char shared[];
    frame = tile.grown(reach() * pass.depth).within(present().grown(reach()));
    next = reinterpret_cast<Cell*>(shared);
    unsigned char* unused = shared + layout.buffer_cells * sizeof(Cell);
    (load_layer<Layers>(unused), ...);
    __syncthreads();
  }

  // Each level is right on a smaller box than the one before, and the last on the tile.
  template <int Run>
  __device__ __forceinline__ void advance(const IntBox& tile, int level) {
    const Moment moment = moment_after(pass.start.step, level - 1, Rule::stages);
    const IntBox readers =
        tile.grown(reach() * (pass.depth - level)).within(flat<rank>(layout.updated));
    if (readers.empty()) return;
    if (const unsigned faces = walls_reached(readers); faces != 0) {
      fill_halo(readers, faces, moment);
      __syncthreads();
    }
    if (Run > 1 && readers.size()[axis] >= Run) {
      update<Run>(readers, moment);
    } else {
      update<1>(readers, moment);
    }
    Cell* const written = next;
    next = current();
    layers[0] = written;
    __syncthreads();
  }
};

// On a small grid the gap between two passes counts, so the tile kernel may be started early.
__device__ __forceinline__ void await_kernel_before() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

template <class Rule, int Run>
__global__ void __launch_bounds__(most_tile_threads, sizeof(typename Rule::Cell) <= 8 ? 2 : 1)
    tile_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                const __grid_constant__ TileLayout layout) {
  int number = blockIdx.x;
  const Tiling* region = layout.regions;
  for (; number >= region->counts.volume(); ++region) number -= region->counts.volume();
  const IntBox cells = flat<Rule::rank>((*region)[number]);
  Tile<Rule> tile{rule, pass, layout};
  await_kernel_before();
  tile.load(cells, typename Rule::Layers{});
  for (int level = 1; level <= pass.depth; ++level) tile.template advance<Run>(cells, level);
  tile.store(cells);
}

}  // namespace pskel::detail
