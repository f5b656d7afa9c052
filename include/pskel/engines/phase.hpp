// The pieces of a plan, and two ways to make the planner's choices for it.
#pragma once

#include <cstdint>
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
  slabs,   // CUDA: a grid in the host's memory, which visits those three a piece at a time.
};

// A number of passes of one kind.
struct Phase {
  EngineKind engine = EngineKind::loop;
  int depth = 1;  // In levels: one stage, or whole steps.
  std::int64_t passes = 0;
  Point tile = {};      // What one thread of the CPU, or one block or warp of the GPU, takes.
  int threads = 0;      // OpenMP.
  int batch = 0;        // Rings: the slices that a level advances in one go.
  int kernel = 0;       // Strips: which of the compiled shapes.
  int rim_length = 0;   // Strips: the most cells along each axis of the rim's tiles.
  int inner_depth = 0;  // Slabs: that of the passes on the GPU.
  double cost = 0;      // The planner's estimate for one level, in a unit of its own.
};

// What `tune` found fastest, and for which runs that holds.
struct Tuned {
  struct Key {
    void (*rule)() = nullptr;  // One of its kernels, which stands for all its types.
    Point extent;
    int radius = 0;
    int points = 0;
    unsigned periodic_axes = 0;
    int threads = 0;
    int gpu = -1;

    bool operator==(const Key&) const = default;
  };

  Key key;
  Phase phase;
};

// With these, tests reach every engine and every seam between tiles on small grids. An engine is
// preferred wherever it can run at all; zeros leave a choice to the planner.
struct Overrides {
  std::optional<EngineKind> engine;
  Point tile;
  int batch = 0;
  int vector_bits = 0;
  std::optional<bool> pairs_rows = {};
  int round_steps = 0;  // Between two exchanges of halos.
};

}  // namespace pskel::detail
