#include "engines/plan.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/text.hpp"

namespace pskel::detail {

std::size_t Problem::field_bytes() const {
  return std::accumulate(layer_bytes.begin() + 1, layer_bytes.end(), std::size_t{0});
}

int Problem::depth_limit(std::int64_t steps_left) const {
  constexpr std::int64_t past_any_pass = 1 << 16;
  const auto steps_a_pass = std::min<std::int64_t>({steps_left, most_fused_steps, past_any_pass});
  return larger(static_cast<int>(steps_a_pass) * domain.stages, 1);
}

std::int64_t count_passes(const Plan& plan) {
  std::int64_t passes = 0;
  for (const Phase& phase : plan) passes += phase.passes;
  return passes;
}

Phase choose(const Problem& problem, int most_depth,
             const std::function<std::vector<Phase>()>& candidates) {
  if (problem.tuned && problem.tuned->depth <= most_depth) return *problem.tuned;
  return std::ranges::min(candidates(), {}, [&](const Phase& phase) {
    return std::pair(phase.engine == problem.overrides.engine ? -phase.depth : 0, phase.cost);
  });
}

Plan plan_sequential(const Problem& problem) {
  return {{.passes = problem.steps * problem.domain.stages,
           .tile = problem.domain.extent,
           .threads = 1}};
}

double overlap(const Domain& domain, Point tile, int halos) {
  double factor = 1;
  for (int axis = 0; axis < domain.rank; ++axis) {
    if (tile[axis] >= domain.extent[axis] && !domain.is_periodic(axis)) continue;
    factor *= 1 + static_cast<double>(halos * domain.reach[axis]) / static_cast<double>(tile[axis]);
  }
  return factor;
}

const char* name_of(EngineKind engine) {
  constexpr std::array names{"loop", "rows", "rings", "direct", "tiles", "strips", "slabs"};
  return names.at(static_cast<std::size_t>(engine));
}

std::string to_string(const Phase& phase, const Domain& domain) {
  return text(phase.depth, domain.stages > 1 ? " stages" : " steps", " a pass on the ",
              name_of(phase.engine), " engine, in tiles of ",
              to_string(Shape{domain.rank, phase.tile}),
              phase.threads > 0 ? text(", on ", phase.threads, " threads") : "");
}

}  // namespace pskel::detail
