// Turns a schedule of a plan into its kernels' launches. Like the planner, this needs no GPU.
#pragma once

#include <array>

#include "pskel/engines/program.hpp"

namespace pskel::detail {

struct DirectLaunch {
  DirectLayout layout;
  Point tile;  // Of one block.
  Index blocks;
  std::array<unsigned, 3> threads;
};

// With `whole_blocks`, each has all of `direct_threads`, however few the cells.
DirectLaunch direct_launch(const Domain& domain, const Box& cells, int segment,
                           bool whole_blocks = false);

// The cells that a strip kernel can advance, which may be none. The rest are its rim.
Box strip_interior(const Domain& domain, const StripShape& shape);

// The box, widened along x to where a strip kernel can start and end.
Box in_whole_groups(const Box& cells, const StripShape& shape);

std::size_t strip_shared_bytes(const Program& program, const StripShape& shape);

// How many warps a strip kernel needs for some of its interior; or in rank 3, how many blocks.
Index strip_count(const Domain& domain, const Box& cells, const StripShape& shape, Point tile);

StackLayout stack_layout(const Domain& domain, const Box& cells, const StripShape& shape,
                         Point tile, bool is_aligned);

IntTiling tiling_of(const Box& cells, Point tile);

// The size of the largest of these tiles with its halo. Beyond a wall, one step's reach is enough.
Point frame_size(const Domain& domain, const Box& cells, Point tile, int levels);

// Tiles of at most `tile` cells over all of `target` that lies outside `interior`.
TileLayout tile_layout(const Domain& domain, const Box& target, const Box& interior, Point tile,
                       int levels);

// For tiles of one cell, anywhere.
TileLayout probe_layout(const Domain& domain, int levels);

// Whether one such tile fits in so many bytes, or else the run has no probes and no sources.
bool points_fit(const Program& program, int levels, std::size_t shared_bytes);

// For the tiles of `cells` that sources reach within so many levels. The points must fit.
MendLayout mend_layout(const Program& program, const Domain& domain, const Box& cells, int levels,
                       std::size_t shared_bytes);

// For a volume kernel's tiles of so many planes.
VolumeLayout volume_layout(const Program& program, const Pass& pass, const VolumeKernel& kernel,
                           Index planes);

// The shared memory for frames of so many cells.
std::size_t tile_shared_bytes(const CellSizes& sizes, Index frame_cells);

}  // namespace pskel::detail
