#include "engines/plan.hpp"

#include <numeric>

#include "runtime/text.hpp"

namespace pskel::detail {

std::size_t Problem::field_bytes() const {
  return std::accumulate(layer_bytes.begin() + 1, layer_bytes.end(), std::size_t{0});
}

std::int64_t Problem::mask_points() const {
  const Point span = domain.reach * 2 + Point{1, 1, 1};
  return domain.is_star ? span.x + span.y + span.z - 2 : span.volume();
}

Plan plan_sequential(const Problem& problem) {
  return {{.passes = problem.steps, .tile = problem.domain.extent, .threads = 1}};
}

const char* name_of(EngineKind engine) {
  constexpr std::array names{"loop", "rows", "rings", "direct", "tiles", "strips"};
  return names.at(static_cast<std::size_t>(engine));
}

std::string to_string(const Phase& phase, int rank) {
  return text(phase.passes, " passes of ", phase.depth, " steps on the ", name_of(phase.engine),
              " engine, in tiles of ", to_string(Shape{rank, phase.tile}),
              phase.threads > 0 ? text(", on ", phase.threads, " threads") : "");
}

}  // namespace pskel::detail
