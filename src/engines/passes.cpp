#include "engines/passes.hpp"

#include <utility>

namespace pskel::detail {

void* take_passes(Engine& engine, const Plan& plan, Pass pass, Turns turns,
                  std::size_t cell_bytes) {
  const Domain& domain = pass.domain;
  const Box target = pass.target;
  Index levels_left = 0;
  for (const Phase& phase : plan) levels_left += phase.depth * phase.passes;

  for (const Phase& phase : plan) {
    pass.depth = phase.depth;
    for (std::int64_t done = 0; done < phase.passes; ++done) {
      levels_left -= phase.depth;
      const Point margin = domain.reach * smaller<Index>(levels_left, INT32_MAX);
      pass.target = target.grown(margin).within(domain.whole());
      pass.output = turns.first;
      engine.advance(phase, pass);

      const Moment next =
          moment_after(pass.start.step, pass.start.stage + phase.depth, domain.stages);
      const Index recorded = (next.step - pass.start.step) * pass.recording.stride;
      pass.recording.values =
          static_cast<std::byte*>(pass.recording.values) + recorded * cell_bytes;
      pass.start = next;
      pass.inputs[0] = pass.output;
      std::swap(turns.first, turns.second);
    }
  }
  return turns.second;
}

}  // namespace pskel::detail
