#include "planning/trials.hpp"

#include <algorithm>
#include <limits>

#include "planning/explain.hpp"
#include "planning/gpu_tuning.hpp"
#include "planning/tuning.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// The one-step engine always takes part, since the estimates cannot see a heavy functor.
Plan shortlist(Plan candidates) {
  std::ranges::sort(candidates, {}, &Schedule::cost);
  Plan kept;
  for (const Schedule& schedule : candidates) {
    const bool is_likely = kept.size() < tuning::most_trials &&
                           schedule.cost <= tuning::hopeless_cost_ratio * candidates.front().cost;
    if (is_likely || schedule.levels == 1) kept.push_back(schedule);
  }
  return kept;
}

double time_passes(Engine& engine, const Schedule& schedule, Pass pass,
                   const std::function<void()>& restore = nullptr) {
  pass.levels = schedule.levels;
  if (restore && schedule.is_in_place) pass.inputs[0] = pass.output;
  double restoring = 0;
  const Stopwatch stopwatch;
  for (std::int64_t done = 0; done < schedule.passes; ++done) {
    if (restore) {
      engine.finish();
      const Stopwatch pause;
      restore();
      restoring += pause.seconds();
    }
    engine.advance(schedule, pass);
  }
  engine.finish();
  return stopwatch.seconds() - restoring;
}

// The fastest of a few single passes, which end early once one is as fast as `enough`.
double seconds_a_level(Engine& engine, Schedule schedule, const Pass& pass, double enough) {
  schedule.passes = 1;
  double least = std::numeric_limits<double>::infinity();
  for (int sample = 0; sample < 2 && least > enough; ++sample) {
    least = std::min(least, time_passes(engine, schedule, pass) / schedule.levels);
  }
  return least;
}

}  // namespace

bool is_compute_bound(Engine& engine, const Schedule& one_level, const Schedule& fused,
                      const Pass& trial) {
  engine.prepare({fused});
  engine.finish();

  // Most functors are as fast as estimated. Their plans then depend on no measurement.
  // But rings of planes gain only where a functor reads little of each neighbour.
  const double light =
      fused.engine == EngineKind::planes
          ? 0
          : gpu_tuning::light_seconds(one_level.cost *
                                      static_cast<double>(trial.target.size().volume()) /
                                      static_cast<double>(trial.domain.extent.volume()));
  const double single = seconds_a_level(engine, one_level, trial, light);
  return single > light &&
         seconds_a_level(engine, fused, trial, single) > single * gpu_tuning::clear_loss;
}

Timing find_fastest(Engine& engine, std::vector<Schedule> candidates, const Pass& trial,
                    const std::function<void()>& restore) {
  Plan plan = shortlist(std::move(candidates));
  engine.prepare(plan);

  // The candidates take turns, so that a slow moment does not fall on one alone.
  std::vector<double> least(plan.size(), std::numeric_limits<double>::infinity());
  for (Schedule& schedule : plan) schedule.passes = 1;
  for (int sample = 0; sample <= tuning::trial_samples; ++sample) {
    for (std::size_t number = 0; number < plan.size(); ++number) {
      if (sample > 1 && least[number] > tuning::beaten_ratio * std::ranges::min(least)) continue;
      Schedule& schedule = plan[number];
      const double pass_seconds =
          time_passes(engine, schedule, trial, restore) / static_cast<double>(schedule.passes);
      least[number] = std::min(least[number], pass_seconds / schedule.levels);
      schedule.passes =
          1 + static_cast<std::int64_t>(tuning::trial_seconds / std::max(pass_seconds, 1e-7));
    }
  }

  for (std::size_t number = 0; number < plan.size(); ++number) {
    log_parts(LogLevel::debug, "tuning: ", to_string(plan[number], trial.domain), ": ",
              least[number] * 1e6, " us a level, estimated at ", plan[number].cost);
  }
  const auto best = std::ranges::min_element(least);
  return {plan[best - least.begin()], *best};
}

}  // namespace pskel::detail
