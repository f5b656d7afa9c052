// A Stencil's entry points. Each checks its arguments and chooses a device, and they differ in what
// they then ask of a Stepper.
#include <cmath>
#include <iomanip>

#include "engines/injecting.hpp"
#include "execution/share.hpp"
#include "execution/whole_grid.hpp"
#include "planning/explain.hpp"
#include "pskel/runtime/error.hpp"
#include "pskel/skeletons/cellwise_call.hpp"
#include "pskel/skeletons/entry_points.hpp"
#include "runtime/text.hpp"
#include "skeletons/checks.hpp"

namespace pskel::detail {
namespace {

DeviceChoice admit(const char* call, const Run& run, const Program& program) {
  check_run(run, program);
  if (run.in.share) run.in.share->compare(call, run, program);
  return choose_device(run.options, program.kernels.gpu.direct != nullptr,
                       program.kernels.handicaps);
}

// Floats that differ by less than their last bit stop changing, however far from a solution.
void doubt_convergence(const Program& program, const Run& run, const Converge& goal,
                       Report& report) {
  const bool is_over = report.converged || run.steps_before + report.steps == goal.max_steps;
  const FoldKernels& resolution = program.kernels.resolution;
  if (!is_over || report.steps == 0 || goal.tolerance == 0 || resolution.total_bytes == 0) return;
  // Under `hybrid`, a fold takes the GPU only if the grid fits there.
  const RunOptions options{.device = report.device == Device::cuda ? Device::hybrid : report.device,
                           .threads = run.options.threads,
                           .device_memory = run.options.device_memory,
                           .stream = run.options.stream};
  Change hidden;
  run_fold({program.rule.get(), program.kernels.copy_rule, {}, false, {&run.out, 1}, options},
           resolution, true, &hidden);
  const double least = residual_of(hidden, goal.norm, program.domain.extent.volume());
  if (!hidden.is_finite() || least <= goal.tolerance) return;
  report.converged = false;
  add_note(
      report.note,
      text("the tolerance ", goal.tolerance, " is finer than these cells can show, ", "which is ",
           std::setprecision(2), least, ": use wider cells, or a coarser tolerance"));
}

void add_leg(Report& whole, const Report& leg) {
  Report sum = leg.fused_steps >= whole.fused_steps ? leg : whole;
  sum.steps = whole.steps + leg.steps;
  sum.seconds = whole.seconds + leg.seconds;
  sum.bytes_to_device = whole.bytes_to_device + leg.bytes_to_device;
  sum.bytes_to_host = whole.bytes_to_host + leg.bytes_to_host;
  sum.converged = leg.converged;
  if (leg.note.size() > sum.note.size()) sum.note = leg.note;
  sum.residual = std::isnan(leg.residual) ? whole.residual : leg.residual;
  whole = std::move(sum);
}

// One leg for each call of the observer. Each starts afresh, and so sees all that it changed.
Report take_legs(Run run, Program program, const std::function<Program()>& bind_again) {
  const RunOptions& options = run.options;
  const char* const call = run.goal ? "run_until" : run.in.grid == run.out.grid ? "run" : "apply";
  for (Report report;; program = bind_again()) {
    const DeviceChoice choice = admit(call, run, program);
    program.injecting = when_to_inject(run.sources, program.kernels);
    if (run.sources != nullptr) program.sources = std::ssize(run.sources->all);
    Run leg = run;
    if (options.observer) leg.steps = smaller(run.steps, options.every);
    Report last = take_steps(program, leg, choice);
    if (leg.goal) doubt_convergence(program, leg, *leg.goal, last);
    add_leg(report, last);
    if (!options.observer || last.steps < options.every) return report;

    const bool goes_on = options.observer(run.target().step());
    if (!(run.in.share ? run.in.share->all_agree(goes_on) : goes_on)) return report;
    run.steps -= last.steps;
    run.steps_before += last.steps;
    if (run.steps == 0 || (run.goal && last.residual <= run.goal->tolerance)) return report;
  }
}

}  // namespace

Report run_stencil(const Run& asked, Program&& program,
                   const std::function<Program()>& bind_again) {
  Run run = asked;
  if (run.goal) {  // The greatest count is how users say "no limit", and must not overflow.
    run.steps = run.goal->max_steps =
        smaller(run.steps, INT64_MAX - larger<std::int64_t>(run.source().step(), 0));
  }
  const ProfileRange range("pskel run");
  Report report;
  if (run.in.share) {
    run.in.share->together([&] { report = take_legs(run, std::move(program), bind_again); });
  } else {
    report = take_legs(run, std::move(program), bind_again);
  }
  complete(report, shape_of(run.in).extent.volume());
  return report;
}

RunPlan plan_stencil(Run run, const Program& program) {
  RunPlan plan;
  together(run.in, [&] {
    const DeviceChoice choice = admit("plan", run, program);
    plan = explain_device(run.options, choice);
    if (run.options.observer) run.steps = smaller(run.steps, run.options.every);
    Transfers transfers = transfers_for(run.options);
    if (run.steps > 0 && program.domain.extent.volume() > 0) {
      make_stepper(program, run, choice.device, transfers)->explain(plan);
    } else {
      plan.why.emplace_back("There is nothing to do.");
    }
  });
  return plan;
}

Report tune_stencil(const Run& run, const Program& program, std::shared_ptr<const Tuned>& tuned) {
  const DeviceChoice choice = admit("tune", run, program);
  Report report = report_of(choice);
  if (run.steps == 0 || program.domain.extent.volume() == 0) return report;
  if (choice.device == Device::hybrid)
    throw DeviceError("tune takes one device: choose openmp or cuda");
  Transfers transfers = transfers_for(run.options);
  WholeGrid grid(program, run, choice.device, transfers);
  if (grid.planner().slabs()) {
    throw DeviceError("tune needs room on the GPU for the whole grid twice, and for its fields");
  }
  const Timing fastest = grid.time_plans();
  tuned = std::make_shared<const Tuned>(Tuned{grid.planner().kind(), fastest.schedule});

  describe(report, fastest.schedule, program.domain);
  report.steps = report.fused_steps;
  report.seconds = fastest.seconds_a_level * report.fused_steps * program.domain.stages;
  report.bytes_to_device = transfers.bytes_to_device;
  report.bytes_to_host = transfers.bytes_to_host;
  complete(report, program.domain.extent.volume());
  return report;
}

Program blank_program(const Run& run, const Footprint& mask, const Edges& edges, int stages) {
  CellSizes sizes{{run.source().storage().cell_bytes()}, run.target().storage().cell_bytes()};
  for (const Operand& field : run.fields)
    sizes.layers.push_back(field.grid->storage().cell_bytes());
  return {make_domain(shape_of(run.in), mask, edges, stages), std::move(sizes), mask};
}

bool is_literal(const RunOptions& options) {
  return device_asked(options) == Device::sequential || is_checked(options);
}

void rethrow_together(const Operand& grid) {
  together(grid, [] { throw; });
}

}  // namespace pskel::detail
