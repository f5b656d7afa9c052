#include "engines/passes.hpp"

#include <utility>

namespace pskel::detail {
namespace {

// The cells of the pass's target that depend on no input outside `on_time`.
Box cells_on_time(const Schedule& schedule, const Pass& pass, const Box& on_time) {
  if (schedule.engine == EngineKind::slabs) return {};  // Each box would cross the bus once more.
  if (schedule.writes_input() || pass.output == pass.inputs[0]) return {};  // The rest needs that.
  const Point halo = pass.domain.halo(pass.levels);
  Box early = pass.target;
  for (int axis = 0; axis < pass.domain.rank; ++axis) {
    const Index begin = on_time.begin[axis];
    const Index end = on_time.end[axis];
    early = early.within(early.with(axis, begin > 0 ? begin + halo[axis] : 0,
                                    end < pass.domain.extent[axis] ? end - halo[axis] : end));
  }
  return early;
}

}  // namespace

void take_passes(Engine& engine, const Plan& plan, Pass& pass, Turns turns,
                 std::function<void()> wait_for_halo) {
  engine.prepare(plan);
  const Domain& domain = pass.domain;
  const Box target = pass.target;
  Index levels_left = 0;
  for (const Schedule& schedule : plan) levels_left += schedule.levels * schedule.passes;

  for (const Schedule& schedule : plan) {
    for (std::int64_t done = 0; done < schedule.passes; ++done) {
      levels_left -= schedule.levels;
      const Box cells =
          target.grown(domain.halo(smaller<Index>(levels_left, INT32_MAX))).within(domain.whole());
      pass.target = cells;
      pass.levels = schedule.levels;
      const bool is_in_place = turns.first == nullptr || schedule.is_in_place;
      pass.output = is_in_place ? const_cast<void*>(pass.inputs[0]) : turns.first;
      if (!wait_for_halo) {
        engine.advance(schedule, pass);
      } else {
        const Box early = pass.target = cells_on_time(schedule, pass, target);
        if (!early.empty()) engine.advance(schedule, pass);
        std::exchange(wait_for_halo, nullptr)();
        for_each_box_around(early, cells, [&](const Box& rest) {
          pass.target = rest;
          engine.advance(schedule, pass);
        });
      }
      pass.start = moment_after(pass.start.step, pass.start.stage + pass.levels, domain.stages);
      if (is_in_place || (schedule.writes_input() && schedule.levels % 2 == 0)) continue;
      pass.inputs[0] = pass.output;
      std::swap(turns.first, turns.second);
    }
  }
  pass.target = target;
}

}  // namespace pskel::detail
