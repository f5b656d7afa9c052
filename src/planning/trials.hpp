// Timing trials, for what no estimate can know. Each goes from a pass's inputs to its output, which
// is scratch. So no cell changes.
#pragma once

#include <functional>

#include "engines/engine.hpp"

namespace pskel::detail {

struct Timing {
  Schedule schedule;
  double seconds_a_level;
};

// If any candidate writes its input, that is scratch too, which `restore` fills before each pass.
Timing find_fastest(Engine& engine, std::vector<Schedule> candidates, const Pass& trial,
                    const std::function<void()>& restore);

// Whether the functor is so heavy that a GPU takes it faster one level a pass than fused.
bool is_compute_bound(Engine& engine, const Schedule& one_level, const Schedule& fused,
                      const Pass& trial);

}  // namespace pskel::detail
