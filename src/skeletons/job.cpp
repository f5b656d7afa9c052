// A job, from start to end: check, choose a device, step, report.
#include "pskel/skeletons/job.hpp"

#include <utility>

#include "runtime/stopwatch.hpp"
#include "skeletons/admission.hpp"
#include "skeletons/stepper.hpp"
#include "skeletons/tuner.hpp"

namespace pskel::detail {
namespace {

void run_steps(const Job& job, Transfers& transfers, Report& report) {
  const std::unique_ptr<Stepper> stepper = make_resident_stepper(job, report.device, transfers);
  const Stopwatch stopwatch;
  drive(job, *stepper, report);
  report.seconds = stopwatch.seconds();
}

void tune(const Job& job, Transfers& transfers, Report& report) {
  Placement placement(job, report.device, job.domain, transfers);
  Pass trial = bring_cells(job, placement, transfers);
  trial.output = job.source.spare(placement.side());
  const Timing fastest = find_fastest(placement, trial);
  job.source.settle(transfers);

  *job.to_tune = Tuned{placement.key(), fastest.phase};
  describe(report, fastest.phase, job.domain);
  report.steps = report.fused_steps;
  report.seconds = fastest.seconds_a_level * report.fused_steps * job.domain.stages;
}

}  // namespace

Report run_job(const Job& job) {
  check_job(job);
  Report report = choose_device(job.options, needs_of(job));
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
  }
  report.bytes_to_device = transfers.bytes_to_device;
  report.bytes_to_host = transfers.bytes_to_host;
  return report;
}

}  // namespace pskel::detail
