#include "skeletons/tuner.hpp"

#include <algorithm>
#include <limits>

#include "engines/cuda/tuning.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"
#include "skeletons/memo.hpp"

namespace pskel::detail {
namespace {

// Estimates are rough, but not this rough.
constexpr double hopeless_cost_ratio = 4;
constexpr std::size_t most_candidates = 16;

// Long enough for the clock and the launches to be no part of it.
constexpr double least_sample_seconds = 2e-3;
constexpr int samples = 3;
constexpr double beaten_ratio = 1.2;  // After two samples, what is this much slower gets no more.

// The one-step engine always takes part, since the estimates cannot see a heavy functor.
Plan shortlist(Plan candidates) {
  std::ranges::sort(candidates, {}, &Phase::cost);
  Plan kept;
  for (const Phase& phase : candidates) {
    const bool is_likely = kept.size() < most_candidates &&
                           phase.cost <= hopeless_cost_ratio * candidates.front().cost;
    if (is_likely || phase.depth == 1) kept.push_back(phase);
  }
  return kept;
}

double time_passes(Engine& engine, const Phase& phase, Pass pass) {
  pass.depth = phase.depth;
  const Stopwatch stopwatch;
  for (std::int64_t done = 0; done < phase.passes; ++done) engine.advance(phase, pass);
  engine.finish();
  return stopwatch.seconds();
}

// The fastest of a few single passes, which end early once one is as fast as `enough`.
double seconds_a_level(Engine& engine, Phase phase, const Pass& pass, double enough) {
  phase.passes = 1;
  double least = std::numeric_limits<double>::infinity();
  for (int sample = 0; sample < 2 && least > enough; ++sample) {
    least = std::min(least, time_passes(engine, phase, pass) / phase.depth);
  }
  return least;
}

bool is_too_heavy_to_fuse(Placement& placement, const Phase& fused, const Pass& trial) {
  const Phase direct = placement.candidates().front();
  Engine& engine = placement.engine();
  engine.finish();

  // Most functors are as fast as estimated. Their plans then depend on no measurement.
  const double light = gpu_tuning::light_seconds(direct.cost);
  const double single = seconds_a_level(engine, direct, trial, light);
  return single > light &&
         seconds_a_level(engine, fused, trial, single) > single * gpu_tuning::clear_loss;
}

enum class Weight { light, heavy };

bool is_weighed(const Placement& placement, std::int64_t steps) {
  return placement.side() == Side::device && placement.is_estimated() &&
         placement.domain().extent.volume() >= gpu_tuning::least_timed_cells &&
         placement.plan(steps).front().depth > 1;
}

}  // namespace

void spare_heavy_functor(Placement& placement, std::int64_t steps, const Pass& trial) {
  if (recall_heavy_functor(placement, steps)) return;
  const Phase fused = placement.prepare(steps).front();
  const Weight weight = Memo<Weight>(placement.key(), steps, 0).recall_or([&] {
    return is_too_heavy_to_fuse(placement, fused, trial) ? Weight::heavy : Weight::light;
  });
  if (weight == Weight::heavy) placement.forbid_fusing();
}

bool recall_heavy_functor(Placement& placement, std::int64_t steps) {
  const std::optional<Weight> weight = Memo<Weight>(placement.key(), steps, 0).recall();
  if (weight == Weight::light || !is_weighed(placement, steps)) return true;
  if (weight == Weight::heavy) placement.forbid_fusing();
  return weight.has_value();
}

Timing find_fastest(Placement& placement, const Pass& trial) {
  Plan plan = shortlist(placement.candidates());
  Engine& engine = placement.engine();
  for (const Phase& phase : plan) engine.prepare(phase);

  // The candidates take turns, so that a slow moment does not fall on one alone.
  std::vector<double> least(plan.size(), std::numeric_limits<double>::infinity());
  for (Phase& phase : plan) phase.passes = 1;
  for (int sample = 0; sample <= samples; ++sample) {
    for (std::size_t number = 0; number < plan.size(); ++number) {
      if (sample > 1 && least[number] > beaten_ratio * std::ranges::min(least)) continue;
      Phase& phase = plan[number];
      const double pass_seconds =
          time_passes(engine, phase, trial) / static_cast<double>(phase.passes);
      least[number] = std::min(least[number], pass_seconds / phase.depth);
      phase.passes =
          1 + static_cast<std::int64_t>(least_sample_seconds / std::max(pass_seconds, 1e-7));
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
