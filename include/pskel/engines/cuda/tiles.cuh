// Overlapped tiling in shared memory, with any rank, mask and boundary. It serves small
// grids, functors that the strip kernels cannot hold, and the rim around those kernels.
#pragma once

#include "pskel/engines/cuda/inlets.cuh"
#include "pskel/engines/cuda/numbering.cuh"
#include "pskel/engines/cuda/segments.cuh"
#include "pskel/engines/cuda/split.cuh"
#include "pskel/engines/cuda/tuning.hpp"
#include "pskel/runtime/allocation.hpp"

namespace pskel::detail {

// A tile's buffers in shared memory: one for each layer, and one for the grid's next step.
template <class Rule, bool HasSources>
struct Tile {
  using Cell = typename Rule::Cell;
  static constexpr int rank = Rule::rank;

  // Segments go along this axis. On a line they would keep the loads from coalescing.
  static constexpr int axis = rank - 1;
  static constexpr int copy_segment = copy_segment_of(rank, sizeof(Cell));

  const Rule& rule;
  const Pass& pass;
  const TileLayout& layout;
  IntBox frame = {};  // The tile with its halo.
  void* layers[Rule::layer_count] = {};
  Cell* next = nullptr;
  Injection injection = {};  // What may lie in the frame.

  __device__ __forceinline__ IntPoint halo(int levels) const {
    const int width = halo_width(pass.domain.radius, levels);
    return {width, rank > 1 ? width : 0, rank > 2 ? width : 0};
  }
  __device__ __forceinline__ IntBox present() const { return flat<rank>(layout.present); }
  __device__ __forceinline__ Cell* current() const { return static_cast<Cell*>(layers[0]); }
  __device__ __forceinline__ Patch patch() const {
    const IntPoint size = frame.size();
    return {current(), widen(frame.begin), {size.x, size.x * size.y}};
  }
  __device__ __forceinline__ int offset(IntPoint cell) const {
    return Patch::dense_offset(frame, cell);
  }
  __device__ __forceinline__ static IntPoint along() { return IntPoint{}.with(axis, 1); }
  __device__ __forceinline__ int stride() const { return offset(frame.begin + along()); }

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
  template <class Layer, bool MayBeSplit>
  __device__ __forceinline__ void load_layer(unsigned char*& unused) {
    using T = typename Layer::Cell;
    T* const buffer = reinterpret_cast<T*>(unused);
    layers[Layer::number] = buffer;
    unused += layout.buffer_cells * sizeof(T);

    // All of a segment's loads go out before the first is awaited.
    const Domain& domain = pass.domain;
    const IntBox cells = Layer::number == 0 ? frame.within(present()) : frame;
    for_each_segment<rank, copy_segment>(cells, [&](IntPoint first, int left) {
      const Point across{rank > 1 ? domain.map(0, first.x) : 0,
                         rank > 2 ? domain.map(1, first.y) : 0, 0};
      const Patch line = pass.patch(&pass.input_at<Layer>(across));
      Slots<T, copy_segment> values;
#pragma unroll
      for (int n = 0; n < copy_segment; ++n) {
        if (n >= left) continue;
        const Point rest = Point{}.with(axis, domain.map(axis, first[axis] + n));
        if constexpr (MayBeSplit && Layer::number == 0) {
          values[n] = cell_of<T>(pass, pass.inputs[0], across + rest);
        } else {
          values[n] = line.at<T>(rest);
        }
      }
#pragma unroll
      for (int n = 0; n < copy_segment; ++n) {
        if (n >= left) continue;
        const int at = offset(first) + n * stride();
        buffer[at] = values[n];
        if constexpr (Layer::number == 0) next[at] = values[n];  // Fixed cells stay so.
      }
    });
  }

  __device__ __forceinline__ void store(const IntBox& tile) const {
    for_each_segment<rank, copy_segment>(tile, [&](IntPoint first, int left) {
      const Patch line = pass.patch(&pass.output_at<Cell>(widen(first)));
#pragma unroll
      for (int n = 0; n < copy_segment; ++n) {
        if (n >= left) continue;
        line.at<Cell>(widen(along()) * n) = current()[offset(first) + n * stride()];
      }
    });
  }

  // A bit for each wall that the mask reaches past from `readers`.
  __device__ __forceinline__ unsigned walls_reached(const IntBox& readers) const {
    const IntBox reached = readers.grown(halo(1));
    unsigned faces = 0;
#pragma unroll
    for (int which = 0; which < rank; ++which) {
      if (reached.begin[which] < present().begin[which]) faces |= 1 << 2 * which;
      if (reached.end[which] > present().end[which]) faces |= 2 << 2 * which;
    }
    return faces;
  }

  // Writes the boundary's values at the sites beyond those walls that `readers` will read.
  __device__ __forceinline__ void fill_ghosts(const IntBox& readers, unsigned faces,
                                              Moment moment) const {
#pragma unroll 1
    for (int face = 0; faces >> face != 0; ++face) {
      if ((faces >> face & 1) == 0) continue;
      const IntBox sites = ghosts_beyond(readers, face, present(), halo(1), pass.domain.is_star);
      for_each_segment<rank, 1>(sites, [&](IntPoint site, int /*left*/) {
        current()[offset(site)] =
            rule.beyond_walls(pass.domain, widen(site), moment, patch(), widen(site));
      });
    }
  }

  // One level of `cells`, in segments along the slowest axis. The last is moved back to fit.
  template <int Segment>
  __device__ __forceinline__ void update(const IntBox& cells, Moment moment) const {
    for_each_segment<rank, Segment>(cells, [&](IntPoint wanted, int left) {
      const int moved = ::max(Segment - left, 0);
      const IntPoint first = wanted - along() * moved;
      const Slots<Cell, Segment> results =
          update_segment<Segment>(rule, moment.stage, first, along(), [&](IntPoint cell) {
            return MemorySource<rank>{
                layers, offset(cell),        patch().strides, place_at(cell, moment.step),
                {},     {&pass.domain, cell}};
          });
#pragma unroll
      for (int n = 0; n < Segment; ++n) {
        if (n >= moved) next[offset(first) + n * stride()] = results[n];
      }
    });
  }

  __device__ __forceinline__ void add_sources(const IntBox& cells, std::int64_t step) const {
    for (Index n = threadIdx.x; n < injection.count; n += blockDim.x) {
      if (!is_first_of_cell(injection, n)) continue;
      for_each_image(pass.domain, widen(cells), injection.inlets[n].cell, [&](Point image) {
        add_inlets(injection, n, step, current() + offset(in_ints(image)));
      });
    }
  }

  // Loads the tile, with the halo of all its levels.
  template <bool MayBeSplit = false, class... Layers>
  __device__ __forceinline__ void load(const IntBox& tile, LayerList<Layers...> /*layers*/) {
    extern __shared__ __align__(allocation_alignment) unsigned char shared[];
    frame = tile.grown(halo(pass.levels)).within(present().grown(halo(1)));
    next = reinterpret_cast<Cell*>(shared);
    unsigned char* unused = shared + layout.buffer_cells * sizeof(Cell);
    (load_layer<Layers, MayBeSplit>(unused), ...);
    if constexpr (HasSources) injection = pass.injection.near(pass.domain, widen(frame));
    __syncthreads();
  }

  // Each level is right on a smaller box than the one before, and the last on the tile.
  template <int Segment>
  __device__ __forceinline__ void advance(const IntBox& tile, int level) {
    const Moment moment = moment_after(pass.start.step, level - 1, Rule::stages);
    const IntBox readers = tile.grown(halo(pass.levels - level)).within(flat<rank>(layout.updated));
    if (readers.empty()) return;
    if (const unsigned faces = walls_reached(readers); faces != 0) {
      fill_ghosts(readers, faces, moment);
      __syncthreads();
    }
    if (Segment > 1 && readers.size()[axis] >= Segment) {
      update<Segment>(readers, moment);
    } else {
      update<1>(readers, moment);
    }
    Cell* const written = next;
    next = current();
    layers[0] = written;
    __syncthreads();
    if constexpr (HasSources) {
      if (injection.count == 0 || level % Rule::stages != 0) return;
      add_sources(readers, moment.step);
      __syncthreads();
    }
  }
};

// Programmatic dependent launch. On a small grid the gap between two passes counts, so the tile
// kernel may start before the one before it has ended, and waits for that here.
__device__ __forceinline__ void await_kernel_before() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

template <class Rule, int Segment, bool HasSources>
__global__ void __launch_bounds__(most_tile_threads, tile_blocks<sizeof(typename Rule::Cell)>)
    tile_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                const __grid_constant__ TileLayout layout) {
  int number = blockIdx.x;
  const IntTiling* region = layout.regions;
  for (; number >= region->count(); ++region) number -= region->count();
  const IntBox cells = flat<Rule::rank>((*region)[number]);
  Tile<Rule, HasSources> tile{rule, pass, layout};
  await_kernel_before();
  tile.load(cells, typename Rule::Layers{});
  for (int level = 1; level <= pass.levels; ++level) tile.template advance<Segment>(cells, level);
  tile.store(cells);
}

}  // namespace pskel::detail
