// Plain functions from a program and a device's facts to a plan. They touch neither cells nor
// devices, so a test can plan for a GPU that is not there.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "engines/plan.hpp"
#include "planning/facts.hpp"
#include "pskel/planning/hints.hpp"

namespace pskel::detail {

// A wider mask's halo fits no cache, and might overflow the planner's arithmetic.
inline constexpr int most_fused_radius = 256;

// What a plan must keep to.
struct PlanLimits {
  int most_fused_steps = 0;  // At 0, even the stages of one step take a pass each.
  Overrides overrides = {};
  const Schedule* tuned = nullptr;
  bool splits = false;  // Whether the grid's rows are split.
  Index shift =
      0;  // On a GPU, by so many slices in place of a spare: see engines/cuda/shifting.hpp.

  // In one pass, with so many steps left to take.
  int most_levels(const Domain& domain, std::int64_t steps) const {
    constexpr std::int64_t past_any_pass = 1 << 16;
    const auto in_a_pass = std::min<std::int64_t>({steps, most_fused_steps, past_any_pass});
    return larger(static_cast<int>(in_a_pass) * domain.stages, 1);
  }

  // The tuned schedule, if it fits; or else the cheapest candidate; or, where the overrides name an
  // engine, that engine's with the most levels.
  template <class Candidates>
  Schedule choose(int levels, const Candidates& candidates) const {
    if (tuned != nullptr && tuned->levels <= levels) return *tuned;
    const std::vector<Schedule> all = candidates();
    return *std::ranges::min_element(all, {}, [&](const Schedule& one) {
      return std::pair(one.engine == overrides.engine ? -one.levels : 0, one.cost);
    });
  }
};

// The kinds of pass to choose from, each with its estimated cost. That of one level comes first.
std::vector<Schedule> candidates_on(const CpuFacts& cpu, const Program& program,
                                    const PlanLimits& limits, int most_levels);
std::vector<Schedule> candidates_on(const GpuFacts& gpu, const Program& program,
                                    const PlanLimits& limits, int most_levels);

Plan plan_on(const CpuFacts& cpu, const Program& program, const PlanLimits& limits,
             std::int64_t steps);
Plan plan_on(const GpuFacts& gpu, const Program& program, const PlanLimits& limits,
             std::int64_t steps);

// Those of the GPU's volume kernels, if they can take this grid at all.
bool suits_volume_kernels(const GpuFacts& gpu, const Program& program);
std::vector<Schedule> volume_candidates(const GpuFacts& gpu, const Program& program,
                                        const PlanLimits& limits, int most_levels);

// For a grid that does not fit the GPU. The least memory is that for one step of one slice.
std::size_t least_slab_bytes(const Program& program);
SlabLayout slab_layout(const Program& program, std::size_t gpu_bytes);

// Here a pass over the host's memory is one visit of every slab.
Plan plan_slabs(const GpuFacts& gpu, const Program& program, const PlanLimits& limits,
                std::int64_t steps, const SlabLayout& layout);

// How much larger a tile is, wherever it meets another, with so much halo added.
double overlap(const Domain& domain, Point tile, Point halo);

}  // namespace pskel::detail
