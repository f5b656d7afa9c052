#include "engines/passes.hpp"

#include <utility>

#include "engines/boxes.hpp"

namespace pskel::detail {
namespace {

void take_around_wait(Engine& engine, const Phase& phase, Pass pass, const LateHalo& late) {
  const Domain& domain = pass.domain;
  const Box target = pass.target;
  Box early = target;
  for (int axis = 0; axis < domain.rank; ++axis) {
    const Index reach = domain.reach[axis] * phase.depth;
    const Index begin = late.on_time.begin[axis];
    const Index end = late.on_time.end[axis];
    early = early.within(early.with(axis, begin > 0 ? begin + reach : 0,
                                    end < domain.extent[axis] ? end - reach : end));
  }
  // Each box would send the slabs to the GPU once more.
  if (phase.engine == EngineKind::slabs) early = {};

  const auto take = [&](const Box& cells) {
    pass.target = cells;
    engine.advance(phase, pass);
  };
  if (!early.empty()) take(early);
  late.wait();
  for_each_box_around(early, target, take);
}

}  // namespace

void* take_passes(Engine& engine, const Plan& plan, Pass pass, Turns turns, std::size_t cell_bytes,
                  const LateHalo* late) {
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
      if (late != nullptr) {
        take_around_wait(engine, phase, pass, *std::exchange(late, nullptr));
      } else {
        engine.advance(phase, pass);
      }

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
