#include "engines/plan.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/text.hpp"

namespace pskel::detail {

std::size_t Problem::field_bytes() const {
  return std::accumulate(layer_bytes.begin() + 1, layer_bytes.end(), std::size_t{0});
}

Phase best_of(const std::vector<Phase>& candidates, const Overrides& overrides) {
  return std::ranges::min(candidates, {}, [&](const Phase& phase) {
    return std::pair(phase.engine == overrides.engine ? -phase.depth : 0, phase.cost);
  });
}

Plan plan_sequential(const Problem& problem) {
  return {{.passes = problem.steps, .tile = problem.domain.extent, .threads = 1}};
}

const char* name_of(EngineKind engine) {
  constexpr std::array names{"loop", "rows", "rings", "direct", "tiles", "strips"};
  return names.at(static_cast<std::size_t>(engine));
}

std::string to_string(const Phase& phase, int rank) {
  return text(phase.depth, " steps a pass on the ", name_of(phase.engine), " engine, in tiles of ",
              to_string(Shape{rank, phase.tile}),
              phase.threads > 0 ? text(", on ", phase.threads, " threads") : "");
}

}  // namespace pskel::detail
