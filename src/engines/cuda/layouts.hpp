// Turns a phase of a plan into its kernels' launches. Like the planner, this needs no GPU.
#pragma once

#include <array>

#include "engines/plan.hpp"

namespace pskel::detail {

struct DirectLaunch {
  DirectLayout layout;
  Index blocks;
  std::array<unsigned, 3> threads;
};

DirectLaunch direct_launch(const Domain& domain, int run);

// The cells that a strip kernel can advance without meeting a face. May be empty.
Box strip_interior(const Domain& domain, const StripShape& shape);

// Tiles of at most `tile` cells over all of the grid that lies outside `interior`.
TileLayout tile_layout(const Domain& domain, const Box& interior, Point tile, int depth);

std::size_t tile_shared_bytes(const Problem& problem, const TileLayout& layout);

}  // namespace pskel::detail
