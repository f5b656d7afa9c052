// The passes that the GPU's volume kernels could take.
#include <algorithm>

#include "engines/cuda/shifting.hpp"
#include "planning/gpu_costs.hpp"
#include "planning/plans.hpp"

namespace pskel::detail {
namespace {

// The kernels fold an index once at most, and so a halo must not wrap twice.
bool halo_fits(const Domain& domain, int levels) {
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.extent[axis] <= domain.halo(domain.is_periodic(axis) ? levels : 1)[axis])
      return false;
  }
  return true;
}

// Adds the cheapest way to cut the grid along z for this kind of pass.
void add_lengths(std::vector<Schedule>& candidates, Schedule schedule, const GpuFacts& gpu,
                 const Program& program, const PlanLimits& limits) {
  const VolumeFacts& facts = gpu.volumes.at(schedule.kernel);
  const gpu_tuning::GpuCosts costs(program, gpu);
  const Index band =
      band_slices(program.domain, schedule.is_in_place ? 0 : limits.shift, schedule.levels);
  std::vector<Schedule> all;
  for (Index cuts = 1; cuts <= smaller(band, gpu_tuning::most_cuts_along_z); ++cuts) {
    const Index asked = limits.overrides.tile.z;
    const Index planes = schedule.engine == EngineKind::direct ? 1
                         : asked > 0                           ? asked
                                                               : div_up(band, cuts);
    schedule.tile = widen(facts.kernel.tile).with(2, planes);
    schedule.cost = costs.volume(facts, schedule, band) / schedule.levels;
    all.push_back(schedule);
    if (asked > 0 || planes == 1) break;
  }
  candidates.push_back(std::ranges::min(all, {}, &Schedule::cost));
}

}  // namespace

// They count a plane's bytes in an int, and the layout kernel takes a row in shared memory.
bool suits_volume_kernels(const GpuFacts& gpu, const Program& program) {
  const Domain& domain = program.domain;
  const Point extent = domain.extent;
  const auto cell_bytes = static_cast<Index>(std::ranges::max(program.cells.layers));
  const bool row_fits =
      program.kernels.gpu.layout == nullptr || extent.x * program.cells.grid() <= gpu.shared_bytes;
  constexpr Index most = Index{1} << 28;
  return domain.rank == 3 && row_fits && halo_fits(domain, 1) && extent.x * extent.y < most &&
         extent.y * extent.z < most && extent.volume() / warp_lanes < INT32_MAX / 2 &&
         extent.x * extent.y * cell_bytes <= INT32_MAX;
}

std::vector<Schedule> volume_candidates(const GpuFacts& gpu, const Program& program,
                                        const PlanLimits& limits, int most_levels) {
  std::vector<Schedule> candidates;
  const bool is_promised = limits.splits && program.kernels.is_in_place;
  const bool is_leapfrog = program.kernels.leapfrog.before != 0;
  for (int number = 0; number < std::ssize(gpu.volumes); ++number) {
    const VolumeFacts& facts = gpu.volumes.at(number);
    const EngineKind engine = facts.kernel.engine;
    const bool spills = engine != EngineKind::direct && !limits.overrides.engine &&
                        facts.stack_bytes > gpu_tuning::most_stack_bytes;
    if (facts.resident_blocks == 0 || spills) continue;
    const auto add = [&](int levels, bool is_in_place) {
      const bool has_inner_steps = levels > program.domain.stages;
      if (levels > most_levels ||
          (has_inner_steps && !points_fit(program, levels, gpu.shared_bytes)) ||
          !halo_fits(program.domain, facts.kernel.levels)) {
        return;
      }
      add_lengths(
          candidates,
          {.engine = engine, .levels = levels, .is_in_place = is_in_place, .kernel = number}, gpu,
          program, limits);
    };
    const int levels = facts.kernel.levels;
    add(levels, is_promised && levels == 1 && !is_leapfrog);
    if (is_promised && levels == 1 && is_leapfrog && engine == EngineKind::columns) add(2, true);
  }
  return candidates;
}

}  // namespace pskel::detail
