// The engines' names, and a way to make the planner's choices for it.
#pragma once

#include <optional>

#include "pskel/containers/geometry.hpp"

namespace pskel::detail {

enum class EngineKind {
  loop,    // Sequential: one step a pass, one cell at a time.
  rows,    // OpenMP: one step a pass, vectorised.
  rings,   // OpenMP: fused, in cache.
  direct,  // CUDA: one step a pass.
  tiles,   // CUDA: fused, in shared memory.
  strips,  // CUDA: fused, in registers, with tiles around the rim.
};

// With these, tests reach every engine and every seam between tiles on small grids. An engine is
// preferred wherever it can run at all; zeros leave a choice to the planner.
struct Overrides {
  std::optional<EngineKind> engine;
  Point tile;
  int batch = 0;
  int vector_bits = 0;
};

}  // namespace pskel::detail
