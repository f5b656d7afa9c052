#include "planning/planner.hpp"

#include <algorithm>
#include <limits>

#include "planning/explain.hpp"
#include "planning/gpu_tuning.hpp"
#include "pskel/runtime/device.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {

Planner::Planner(const Program& what, Device where, const RunOptions& how, const Hints& hints,
                 std::int64_t most_steps, int processes)
    : program(what),
      device(where),
      options(how),
      is_checked(detail::is_checked(options)),
      tuned_(hints.tuned),
      limits_{most_fused_steps(), hints.overrides} {
  const Domain& domain = program.domain;
  kind_ = {reinterpret_cast<void (*)()>(program.kernels.step_cells), domain.extent, domain.radius,
           domain.points, domain.wrapping_axes};
  if (device == Device::cuda) {
    gpu_ = survey_gpu(program, limits_.most_levels(domain, most_steps) > 1);
    kind_.gpu = current_gpu().index;
  } else if (device == Device::openmp) {
    cpu_ = survey_cpu(options.threads, processes);
    kind_.threads = cpu_.threads;
    limits_.splits = !is_checked && program.kernels.words != nullptr;
  }
  recall_tuned();
}

// Only the engines of one level look at each read.
int Planner::most_fused_steps() const {
  if (is_checked || !program.kernels.may_fuse) return 0;
  if (program.injecting == Injecting::after_pass && device != Device::cuda) return 1;
  return options.fused_steps > 0 ? options.fused_steps : std::numeric_limits<int>::max();
}

void Planner::recall_tuned() {
  kind_.splits = limits_.splits;
  limits_.tuned = tuned_ && tuned_->kind == kind_ ? &tuned_->schedule : nullptr;
  plans_.clear();
  if (limits_.tuned == nullptr || !limits_.tuned->streams()) return;

  // `apply` has no volume kernels, and probes may not have room for one's levels.
  const Schedule& tuned = *limits_.tuned;
  const auto is_same = [&](const Schedule& one) {
    return one.kernel == tuned.kernel && one.levels == tuned.levels;
  };
  if (std::ranges::none_of(volume_candidates(gpu_, program, limits_, tuned.levels), is_same))
    limits_.tuned = nullptr;
}

void Planner::take_whole_grid(bool owns_memory) {
  if (device != Device::cuda || is_checked) return;
  const Domain& domain = program.domain;
  const Overrides& overrides = limits_.overrides;
  const Index cells = domain.extent.volume();
  const bool is_worth_splitting =
      cells >= gpu_tuning::least_split_cells && domain.extent.x >= gpu_tuning::least_split_width;
  limits_.splits = program.kernels.gpu.layout != nullptr && suits_volume_kernels(gpu_, program) &&
                   (is_worth_splitting || overrides.is_large);

  // A pass's halo may take half of the shift.
  const Index shift = gpu_tuning::shift_of(domain.extent[domain.rank - 1]);
  const Index steps = shift / (2 * larger<Index>(domain.halo(domain.stages).x, 1));
  if (program.kernels.is_in_place && owns_memory && steps > 0 &&
      (cells * program.cells.grid() >= gpu_tuning::least_shifted_bytes || overrides.is_large)) {
    limits_.shift = shift;
    limits_.most_fused_steps = static_cast<int>(smaller<Index>(limits_.most_fused_steps, steps));
  }
  recall_tuned();
}

void Planner::make_fit(GpuBytes bytes) {
  if (device != Device::cuda || bytes.needed <= gpu_room(options, bytes)) return;
  const std::size_t room = gpu_room(options, {bytes.needed, 0});
  const std::size_t least = least_slab_bytes(program);
  if (room < least) refuse_for_room(options, smaller(least, bytes.needed), room);
  slabs_ = slab_layout(program, room);
  limits_ = {most_fused_steps(), limits_.overrides};
  recall_tuned();
}

const Plan& Planner::plan(std::int64_t steps) {
  Plan& plan = plans_[steps];
  if (!plan.empty()) return plan;
  const Domain& domain = program.domain;
  if (device == Device::sequential) {
    plan = candidates(1);
    plan.front().passes = steps * domain.stages;
  } else if (device == Device::openmp) {
    plan = plan_on(cpu_, program, limits_, steps);
  } else {
    plan = slabs_ ? plan_slabs(gpu_, program, limits_, steps, *slabs_)
                  : plan_on(gpu_, program, limits_, steps);
  }
  for (const Schedule& schedule : plan) {
    if (log_level() < LogLevel::debug) break;
    log_parts(LogLevel::debug, "plan for ", to_string(Shape{domain.rank, domain.extent}), " on ",
              to_string(device), ": ", schedule.passes, " x ", to_string(schedule, domain));
  }
  return plan;
}

std::vector<Schedule> Planner::candidates(std::int64_t steps) const {
  if (device == Device::sequential) return {{.tile = program.domain.extent, .threads = 1}};
  const int most_levels = limits_.most_levels(program.domain, steps);
  return device == Device::cuda ? candidates_on(gpu_, program, limits_, most_levels)
                                : candidates_on(cpu_, program, limits_, most_levels);
}

bool Planner::needs_trial(std::int64_t steps) {
  const bool is_estimated =
      limits_.tuned == nullptr && !limits_.overrides.engine && options.fused_steps == 0;
  return side() == Side::device && is_estimated &&
         program.domain.extent.volume() >= gpu_tuning::least_timed_cells &&
         plan(steps).front().levels > 1 && !plan(steps).front().is_in_place;
}

void Planner::disable_fusion() {
  limits_.most_fused_steps = 0;
  plans_.clear();
}

double overlap(const Domain& domain, Point tile, Point halo) {
  double factor = 1;
  for (int axis = 0; axis < domain.rank; ++axis) {
    if (tile[axis] >= domain.extent[axis] && !domain.is_periodic(axis)) continue;
    factor *= 1 + static_cast<double>(halo[axis]) / static_cast<double>(tile[axis]);
  }
  return factor;
}

}  // namespace pskel::detail
