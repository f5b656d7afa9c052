// Temporal blocking of split rows in shared memory, for a 3D mask with corners, such as a lattice
// Boltzmann model's. A block streams along z. Its first level reads global memory, and its last
// writes it. Between two levels, the planes that the mask spans wait in a ring.
#pragma once

#include "pskel/engines/cuda/word_source.cuh"

namespace pskel::detail {

template <class Rule, class Tuning>
struct PlaneRings {
  using Cell = typename Rule::Cell;
  static constexpr VolumeShape shape = Tuning::shape;
  static constexpr int levels = shape.levels;
  static constexpr int tile_width = shape.width;
  static constexpr int tile_height = shape.height;
  static constexpr int radius = Rule::facts.reads.radius();
  static constexpr int span = 2 * radius + 1;

  // What a level works out: the tile, with the halo that the later levels need.
  PSKEL_FN static constexpr int halo(int level) { return halo_width(radius, levels - 1 - level); }
  PSKEL_FN static constexpr int width(int level) { return tile_width + 2 * halo(level); }
  PSKEL_FN static constexpr int area(int level) {
    return width(level) * (tile_height + 2 * halo(level));
  }
  PSKEL_FN static constexpr int ring_start(int level) {
    return level == 0 ? 0 : ring_start(level - 1) + span * area(level - 1) * int{sizeof(Cell)};
  }

  static constexpr VolumeKernel facts{EngineKind::planes,
                                      levels,
                                      (area(0) + warp_lanes - 1) / warp_lanes* warp_lanes,
                                      {tile_width, tile_height, 1},
                                      2 * halo(0),
                                      ring_start(levels - 1)};

  // One level's results. Each plane is like one split row.
  template <int Level>
  struct Ring {
    const VolumeLayout& layout;
    IntPoint corner;  // Of the tile.

    __device__ __forceinline__ int slot_start(int z) const {
      return static_cast<unsigned>(z - corner.z + levels * span) % span * area(Level) *
             sizeof(Cell);
    }

    __device__ __forceinline__ SplitCell<Cell> at(IntPoint site) const {
      extern __shared__ __align__(allocation_alignment) unsigned char shared[];
      const IntPoint from = site - corner;
      const SplitCell<Cell> start{reinterpret_cast<std::byte*>(shared) + ring_start(Level),
                                  area(Level), 0};
      return start.moved((from.y + halo(Level)) * width(Level) + from.x + halo(Level),
                         slot_start(site.z));
    }

    // A periodic axis is unrolled here. A row is as many cells further along the one split row.
    template <bool AtFace, int Radius>
    __device__ __forceinline__ Ways<Radius> ways(IntPoint site) const {
      Ways<Radius> found;
#pragma unroll
      for (int n = 0; n < span; ++n) {
        const auto along = [&](int axis) {
          const int asked = site[axis] + n - radius;
          const int image = layout.axes[axis](asked, n - radius);
          return (!AtFace || holds(layout.present, axis, asked) ? asked : image) - site[axis];
        };
        found.cells[n] = along(0);
        found.rows[n] = {along(1) * width(Level), 0};
        found.planes[n] = slot_start(site.z + along(2)) - slot_start(site.z);
      }
      return found;
    }
  };

  // Takes this thread's cell of the plane that the level has come to, and then the later levels'.
  template <int Level>
  __device__ __forceinline__ static void climb(const Rule& rule, const Pass& pass,
                                               const VolumeLayout& layout, const IntBox& tile,
                                               int front) {
    constexpr int margin = halo(Level);
    const int thread = threadIdx.x;
    const IntPoint site{tile.begin.x - margin + thread % width(Level),
                        tile.begin.y - margin + thread / width(Level), front - Level * radius};
    if (holds(tile.grown({margin, margin, margin}).within(layout.present), site)) {
      const IntPoint cell = layout.fold(site);
      const std::int64_t step = pass.start.step + Level / Rule::stages;
      const auto next_from = [&](const auto& planes, IntPoint place) {
        return holds(layout.updated, site) ? update_words<Level % Rule::stages>(
                                                 rule, pass, layout, planes, place, cell, step)
                                           : planes.at(place).load();
      };
      const Cell next = [&] {
        if constexpr (Level == 0) {
          return next_from(GlobalPlanes<Cell>{pass.inputs[0], layout}, cell);
        } else {
          return next_from(Ring<Level - 1>{layout, tile.begin}, site);
        }
      }();
      if constexpr (Level + 1 == levels) {
        GlobalPlanes<Cell>{pass.output, layout}.at(cell).store(next);
      } else {
        Ring<Level>{layout, tile.begin}.at(site).store(next);
      }
    }
    __syncthreads();
    if constexpr (Level + 1 < levels) climb<Level + 1>(rule, pass, layout, tile, front);
  }

  __device__ __forceinline__ static void advance(const Rule& rule, const Pass& pass,
                                                 const VolumeLayout& layout) {
    const IntBox tile = layout.tiles[blockIdx.x];
#pragma unroll 1
    for (int front = tile.begin.z - halo(0); front < tile.end.z + halo(0); ++front) {
      climb<0>(rule, pass, layout, tile, front);
    }
  }
};

}  // namespace pskel::detail
