// A job, from start to end: check, choose a device, step, report.
#include "pskel/skeletons/job.hpp"

#include <iomanip>
#include <utility>

#include "pskel/runtime/error.hpp"
#include "pskel/skeletons/cellwise_job.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"
#include "skeletons/admission.hpp"
#include "skeletons/explain.hpp"
#include "skeletons/share.hpp"
#include "skeletons/tuner.hpp"

namespace pskel::detail {
namespace {

std::unique_ptr<Stepper> make_stepper(const Job& job, Transfers& transfers, Report& report) {
  if (job.in.share) return job.in.share->make_stepper(job, report.device, transfers);
  return report.device == Device::hybrid ? make_hybrid_stepper(job, transfers, report)
                                         : make_resident_stepper(job, report.device, transfers);
}

RunPlan explain(const Job& job, Report report) {
  Transfers transfers = transfers_for(job.options);
  const bool has_work = job.steps > 0 && job.domain.extent.volume() > 0;
  const std::unique_ptr<Stepper> stepper =
      has_work ? make_stepper(job, transfers, report) : nullptr;
  RunPlan plan = explain_device(job, report);
  if (stepper) {
    stepper->explain(plan);
  } else {
    plan.why.emplace_back("There is nothing to do.");
  }
  return plan;
}

void run_steps(const Job& job, Transfers& transfers, Report& report) {
  const Grid::Writing writing(job.target());
  const std::unique_ptr<Stepper> stepper = make_stepper(job, transfers, report);
  const Stopwatch stopwatch;
  drive(job, *stepper, report);
  report.seconds = stopwatch.seconds();
}

// Floats that differ by less than their last bit stop changing, however far from a solution.
void doubt_convergence(const Job& job, Report& report) {
  const Converge& goal = *job.goal;
  const bool is_over = report.converged || job.steps_before + report.steps == goal.max_steps;
  if (!is_over || goal.tolerance == 0 || job.kernels.resolution.total_bytes == 0) return;
  // Under `hybrid`, a fold takes the GPU only if the grid fits there.
  const RunOptions options{.device = report.device == Device::cuda ? Device::hybrid : report.device,
                           .threads = job.options.threads,
                           .device_memory = job.options.device_memory,
                           .stream = job.options.stream};
  Change hidden;
  run_fold({job.rule, job.kernels.copy_rule, {}, false, {&job.out, 1}, options},
           job.kernels.resolution, true, &hidden);
  const double least = residual_of(hidden, goal.norm, job.domain.grid_extent.volume());
  if (!hidden.is_finite() || least <= goal.tolerance) return;
  report.converged = false;
  add_note(report, text("the tolerance ", goal.tolerance, " is finer than these cells can show, ",
                        "which is ", std::setprecision(2), least,
                        ": use wider cells, or a coarser tolerance"));
}

void tune(const Job& job, Transfers& transfers, Report& report) {
  if (report.device == Device::hybrid)
    throw DeviceError("tune takes one device: choose openmp or cuda");
  Placement placement(job, report.device, job.domain, transfers);
  placement.make_fit(gpu_bytes_of(job));
  if (placement.is_streamed())
    throw DeviceError("tune needs room on the GPU for the whole grid twice, and for its fields");
  Pass trial = bring_cells(job, placement, transfers);
  trial.output = job.source().spare(placement.side());
  const Timing fastest = find_fastest(placement, trial);
  job.source().settle(transfers);

  *job.to_tune = Tuned{placement.key(), fastest.phase};
  describe(report, fastest.phase, job.domain);
  report.steps = report.fused_steps;
  report.seconds = fastest.seconds_a_level * report.fused_steps * job.domain.stages;
}

}  // namespace

Report run_job(const Job& job) {
  check_job(job);
  Report report =
      choose_device(job.options, {job.kernels.gpu.direct != nullptr, job.kernels.handicaps});
  if (job.to_plan != nullptr) {
    *job.to_plan = explain(job, report);
    return report;
  }
  const bool is_empty = job.domain.extent.volume() == 0;
  if (job.goal != nullptr && is_empty) {
    report.converged = true;
    report.residual = 0;
  }
  if (is_empty || job.steps == 0) return report;

  Transfers transfers = transfers_for(job.options);
  if (job.to_tune != nullptr) {
    tune(job, transfers, report);
  } else {
    run_steps(job, transfers, report);
    if (job.goal != nullptr) doubt_convergence(job, report);
  }
  report.bytes_to_device = transfers.bytes_to_device;
  report.bytes_to_host = transfers.bytes_to_host;
  return report;
}

}  // namespace pskel::detail
