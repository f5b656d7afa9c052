#include "skeletons/tuner.hpp"

#include <algorithm>
#include <limits>

#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// Estimates are rough, but not this rough.
constexpr double hopeless_cost_ratio = 4;
constexpr std::size_t most_candidates = 16;

// Long enough for the clock and the launches to be no part of it.
constexpr double least_sample_seconds = 2e-3;
constexpr int samples = 3;

// The one-step engine always takes part, since the estimates cannot see a heavy functor.
Plan shortlist(Plan candidates) {
  std::ranges::stable_sort(candidates, {}, &Phase::cost);
  Plan kept;
  for (const Phase& phase : candidates) {
    const bool is_likely = kept.size() < most_candidates && phase.cost <= hopeless_cost_ratio * candidates.front().cost;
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

}  // namespace

Timing find_fastest(const Job& job, Placement& placement) {
  Plan plan = shortlist(placement.candidates());
  const std::unique_ptr<Engine> engine = placement.make_engine(plan);
  Pass pass = placement.first_pass();
  pass.output = job.source.spare(placement.side());

  // The candidates take turns, so that a slow moment does not fall on one alone.
  std::vector<double> least(plan.size(), std::numeric_limits<double>::infinity());
  for (Phase& phase : plan) phase.passes = 1;
  for (int sample = 0; sample <= samples; ++sample) {
    for (std::size_t number = 0; number < plan.size(); ++number) {
      Phase& phase = plan[number];
      const double pass_seconds = time_passes(*engine, phase, pass) / static_cast<double>(phase.passes);
      least[number] = std::min(least[number], pass_seconds / phase.depth);
      phase.passes = 1 + static_cast<std::int64_t>(least_sample_seconds / std::max(pass_seconds, 1e-7));
    }
  }
  job.source.settle(placement.transfers);

  for (std::size_t number = 0; number < plan.size(); ++number) {
    log_parts(LogLevel::debug, "tuning: ", to_string(plan[number], job.domain.rank), ": ",
              least[number] * 1e6, " us a step, estimated at ", plan[number].cost);
  }
  const auto best = std::ranges::min_element(least);
  return {plan[best - least.begin()], *best};
}

}  // namespace pskel::detail
