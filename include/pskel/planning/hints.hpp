// What a Stencil remembers, to make the planner's choices for it.
#pragma once

#include <memory>
#include <optional>

#include "pskel/engines/program.hpp"

namespace pskel::detail {

// With these, tests reach every engine and every joint between tiles on small grids. An engine is
// preferred wherever it can run at all; zeros leave a choice to the planner.
struct Overrides {
  std::optional<EngineKind> engine;
  Point tile;
  int batch = 0;
  int vector_bits = 0;
  std::optional<bool> pairs_rows = {};
  int round_steps = 0;    // Between two exchanges of halos.
  bool is_large = false;  // A GPU then splits rows, and shifts a grid, as it would a large one's.
};

struct Tuned;

struct Hints {
  Overrides overrides;
  std::shared_ptr<const Tuned> tuned;  // What `tune` found fastest.
};

}  // namespace pskel::detail
