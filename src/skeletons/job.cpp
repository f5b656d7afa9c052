// A run, from start to end: check, plan, bring the cells, take the passes, report.
#include "pskel/skeletons/job.hpp"

#include <utility>

#include "engines/cuda/tuning.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"
#include "skeletons/admission.hpp"
#include "skeletons/placement.hpp"
#include "skeletons/tuner.hpp"

namespace pskel::detail {
namespace {

// Takes the passes, back and forth between two grids. Returns the one that holds the result.
const void* take_passes(Engine& engine, const Plan& plan, Pass pass) {
  for (const Phase& phase : plan) {
    pass.depth = phase.depth;
    for (std::int64_t done = 0; done < phase.passes; ++done) {
      engine.advance(phase, pass);
      pass.step += phase.depth;
      pass.output = const_cast<void*>(std::exchange(pass.inputs[0], pass.output));
    }
  }
  engine.finish();
  return pass.inputs[0];
}

void carry_out(const Job& job, Placement& placement, const Plan& plan) {
  // First all that can fail for want of memory, while the cells are still as they were.
  const Side side = placement.side();
  const std::unique_ptr<Engine> engine = placement.make_engine(plan);
  Pass pass = placement.first_pass();
  const bool in_place = job.target.overlaps(job.source);
  if (in_place) pass.output = job.target.spare(side);
  void* const target = job.target.overwrite(side);
  if (!in_place) pass.output = target;

  if (take_passes(*engine, plan, pass) != target) job.target.adopt_spare(side, placement.transfers);
  job.target.set_step(pass.step + job.steps);
  job.target.settle(placement.transfers);
}

void describe(Report& report, const Phase& phase) {
  report.engine = name_of(phase.engine);
  report.fused_steps = phase.depth;
  report.threads = phase.threads;
}

Plan choose_plan(const Job& job, Placement& placement) {
  Plan plan = placement.plan();
  if (placement.side() == Side::device && plan.front().depth > 1 && placement.is_estimated() &&
      job.domain.extent.volume() >= gpu_tuning::least_timed_cells &&
      is_too_heavy_to_fuse(job, placement, plan.front())) {
    placement.forbid_fusing();
    plan = placement.plan();
  }
  return plan;
}

void run_steps(const Job& job, Placement& placement, Report& report) {
  const Stopwatch stopwatch;
  const Plan plan = choose_plan(job, placement);
  for (const Phase& phase : plan) {
    if (log_level() < LogLevel::debug) break;
    log_parts(LogLevel::debug, "plan for ", to_string(job.source.shape()), " on ",
              to_string(report.device), ": ", phase.passes, " x ",
              to_string(phase, job.domain.rank));
  }
  describe(report, plan.front());
  carry_out(job, placement, plan);
  report.seconds = stopwatch.seconds();
  report.steps = job.steps;
}

void tune(const Job& job, Placement& placement, Report& report) {
  const Timing fastest = find_fastest(job, placement);
  *job.to_tune = Tuned{placement.key(), fastest.phase};
  describe(report, fastest.phase);
  report.steps = fastest.phase.depth;
  report.seconds = fastest.seconds_a_step * fastest.phase.depth;
}

}  // namespace

Report run_job(const Job& job) {
  check_job(job);
  DeviceChoice choice = choose_device(job);
  Report report{.device = choice.device, .engine = "no", .note = std::move(choice.note)};
  const Index cells = job.domain.extent.volume();
  if (cells == 0 || job.steps == 0) return report;

  const ProfileRange range("pskel run");
  Placement placement(job, report.device);
  if (job.to_tune != nullptr) {
    tune(job, placement, report);
  } else {
    run_steps(job, placement, report);
  }
  report.cells_per_second =
      static_cast<double>(cells) * static_cast<double>(report.steps) / report.seconds;
  report.bytes_to_device = placement.transfers.bytes_to_device;
  report.bytes_to_host = placement.transfers.bytes_to_host;
  log_parts(LogLevel::info, report);
  return report;
}

}  // namespace pskel::detail
