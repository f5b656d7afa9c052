// Several steps of a 2D tile in shared memory, with any boundary. It serves small grids, and the
// rim around the strip kernel.
#pragma once

#include "pskel/engines/cuda/layout.hpp"
#include "pskel/engines/rule.hpp"
#include "pskel/runtime/allocation.hpp"

namespace pskel::detail {

// Shares a rectangle's cells among the block's threads, a warp to a row.
template <class Work>
__device__ __forceinline__ void for_each_cell(const Rectangle& cells, const Work& work) {
#pragma unroll 1
  for (int x = cells.left + threadIdx.x; x < cells.right; x += warp_lanes) {
#pragma unroll 1
    for (int y = cells.top + threadIdx.y; y < cells.bottom; y += tile_warps) work(x, y);
  }
}

__device__ __forceinline__ Rectangle tile_of_block(const TileLayout& layout) {
  const int block = blockIdx.x;
  int number = layout.region_count - 1;
  while (block < layout.regions[number].first_block) --number;
  const TileLayout::Region& region = layout.regions[number];
  const int tile = block - region.first_block;
  const int left = region.cells.left + tile % region.tiles_across * region.tile_width;
  const int top = region.cells.top + tile / region.tiles_across * region.tile_height;
  return region.cells.within({left, top, left + region.tile_width, top + region.tile_height});
}

// A tile's buffers in shared memory: one for each layer, and one for the grid's next step.
template <class Rule>
struct TileBuffers {
  using Cell = typename Rule::Cell;

  Rectangle frame;  // The tile with its halo.
  void* layers[Rule::layer_count];
  Cell* next;

  __device__ __forceinline__ int offset(int x, int y) const {
    return (y - frame.top) * frame.width() + (x - frame.left);
  }

  __device__ __forceinline__ Cell* current() const { return static_cast<Cell*>(layers[0]); }

  // Takes room for a layer from `unused`, and loads it. A field's halo is loaded now, once.
  template <class Layer>
  __device__ __forceinline__ void load(const Pass& pass, const TileLayout& layout,
                                       unsigned char*& unused) {
    using T = typename Layer::Cell;
    T* const buffer = reinterpret_cast<T*>(unused);
    layers[Layer::number] = buffer;
    unused += layout.buffer_cells * sizeof(T);

    const Domain& domain = pass.domain;
    const T* const cells = static_cast<const T*>(pass.inputs[Layer::number]);
    const Rectangle inside = frame.within(layout.present);
    const Rectangle wanted = Layer::number == 0 ? inside : frame.within(inside.grown(Rule::radius));
    for_each_cell(wanted, [&](int x, int y) {
      buffer[offset(x, y)] = cells[domain.map(1, y) * domain.extent.x + domain.map(0, x)];
    });
  }

  // Writes the boundary's values at the sites that `readers` will read.
  __device__ __forceinline__ void fill_halo(const Rule& rule, const Domain& domain,
                                            const Rectangle& readers, std::int64_t step) const {
    const PatchReader<Cell> cell_at{{current(), {frame.left, frame.top, 0}, {frame.width(), 0}}};
    // Two warps take each face, and share its cells whichever way it lies.
    constexpr int threads_per_face = warp_lanes * tile_warps / 4;
    const int thread = threadIdx.y * warp_lanes + threadIdx.x;
    const Box box = domain.halo(readers.box(), thread / threads_per_face);
    if (box.empty() || readers.box().empty()) return;
    const Rectangle sites = rectangle_of(box);
    const int count = sites.width() * sites.height();
#pragma unroll 1
    for (int site = thread % threads_per_face; site < count; site += threads_per_face) {
      const int x = sites.left + site % sites.width();
      const int y = sites.top + site / sites.width();
      current()[offset(x, y)] = rule.beyond_walls(domain, {x, y, 0}, step, cell_at);
    }
  }
};

template <class Rule, class... Layers>
__device__ __forceinline__ void advance_tile(const Rule& rule, const Pass& pass,
                                             const TileLayout& layout, LayerList<Layers...>) {
  using Cell = typename Rule::Cell;
  extern __shared__ __align__(allocation_alignment) unsigned char shared[];
  const Domain& domain = pass.domain;
  const Rectangle tile = tile_of_block(layout);

  // Load the tile, with a halo as deep as all the steps together reach.
  TileBuffers<Rule> buffers{tile.grown(pass.depth * Rule::radius)};
  unsigned char* unused = shared;
  (buffers.template load<Layers>(pass, layout, unused), ...);
  buffers.next = reinterpret_cast<Cell*>(unused);
  const bool meets_wall = buffers.frame.within(layout.present).box() != buffers.frame.box();

  // Each step is right on a smaller rectangle than the one before, and the last on the tile.
  for (int done = 0; done < pass.depth; ++done) {
    const Rectangle cells =
        tile.grown((pass.depth - 1 - done) * Rule::radius).within(layout.present);
    const Rectangle readers = cells.within(layout.updated);
    __syncthreads();
    if (meets_wall) {
      buffers.fill_halo(rule, domain, readers, pass.step + done);
      __syncthreads();
    }
    for_each_cell(cells, [&](int x, int y) {
      const int offset = buffers.offset(x, y);
      if (readers.contains(x, y)) {
        const Point cell{domain.map(0, x), domain.map(1, y), 0};
        buffers.next[offset] =
            rule.update(MemorySource<2>{buffers.layers, offset, {buffers.frame.width(), 0},
                                        place_of(cell, domain.extent, pass.step + done)});
      } else {
        buffers.next[offset] = buffers.current()[offset];
      }
    });
    Cell* const written = buffers.next;
    buffers.next = buffers.current();
    buffers.layers[0] = written;
  }

  // The last step shared out these same cells, so each thread stores only what it wrote.
  for_each_cell(tile, [&](int x, int y) {
    static_cast<Cell*>(pass.output)[y * domain.extent.x + x] =
        buffers.current()[buffers.offset(x, y)];
  });
}

template <class Rule>
__global__ void __launch_bounds__(warp_lanes * tile_warps)
    tile_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                const __grid_constant__ TileLayout layout) {
  advance_tile(rule, pass, layout, typename Rule::Layers{});
}

}  // namespace pskel::detail
