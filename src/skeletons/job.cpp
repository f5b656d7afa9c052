// A run, from start to end: check, plan, bring the cells, take the passes, report.
#include "pskel/skeletons/job.hpp"

#include <chrono>
#include <limits>
#include <utility>

#include "engines/engine.hpp"
#include "runtime/text.hpp"
#include "skeletons/admission.hpp"

namespace pskel::detail {
namespace {

Problem describe(const Job& job, const RunOptions& options, bool checked) {
  Problem problem{job.domain, {job.source.storage().cell_bytes()}, job.steps, 1, job.overrides};
  for (const Grid* field : job.fields) problem.layer_bytes.push_back(field->storage().cell_bytes());
  // Only the one-step engines look at each read.
  if (!checked) {
    problem.most_depth =
        options.fused_steps > 0 ? options.fused_steps : std::numeric_limits<int>::max();
  }
  return problem;
}

Plan make_plan(Device device, const Job& job, const Problem& problem, const RunOptions& options) {
  if (device == Device::sequential) return plan_sequential(problem);
  if (device == Device::cuda) return plan_cuda(problem, survey_kernels(job.kernels));
  CpuInfo cpu = cpu_info();
  if (options.threads > 0) cpu.threads = options.threads;
  return plan_openmp(problem, cpu);
}

std::unique_ptr<Engine> make_engine(Device device, const Work& work, bool checked,
                                    Transfers& transfers) {
  if (device == Device::sequential) return make_sequential_engine(work);
  if (device == Device::cuda) return make_cuda_engine(work, checked, transfers);
  return make_openmp_engine(work);
}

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

void carry_out(const Job& job, Device device, const Work& work, bool checked, Transfers& transfers) {
  const Side side = device == Device::cuda ? Side::device : Side::host;
  const auto bring = [&](Grid& grid) {
    grid.settle(transfers);
    return grid.read(side, transfers);
  };

  // First all that can fail for want of memory, while the cells are still as they were.
  const std::unique_ptr<Engine> engine = make_engine(device, work, checked, transfers);
  Pass pass{job.domain, {bring(job.source)}, nullptr, job.source.step(), 0, checked, nullptr};
  for (std::size_t field = 0; field < job.fields.size(); ++field) {
    pass.inputs[field + 1] = bring(*job.fields[field]);
  }
  const bool in_place = job.target.overlaps(job.source);
  if (in_place) pass.output = job.target.spare(side);
  void* const target = job.target.overwrite(side);
  if (!in_place) pass.output = target;

  if (take_passes(*engine, work.plan, pass) != target) job.target.adopt_spare(side, transfers);
  job.target.set_step(pass.step + job.steps);
  job.target.settle(transfers);
}

}  // namespace

Report run_job(const Job& job, const RunOptions& options) {
  check_job(job, options);
  const bool checked = is_checked(options);
  DeviceChoice choice = choose_device(job, options);
  Report report{.device = choice.device, .engine = "no", .note = std::move(choice.note)};
  const Index cells = job.domain.extent.volume();
  if (cells == 0 || job.steps == 0) return report;

  const ProfileRange range("pskel run");
  const Problem problem = describe(job, options, checked);
  const Plan plan = make_plan(report.device, job, problem, options);
  if (log_level() >= LogLevel::debug) {
    for (const Phase& phase : plan) {
      log_parts(LogLevel::debug, "plan for ", to_string(job.source.shape()), " on ",
                to_string(report.device), ": ", to_string(phase, job.domain.rank));
    }
  }
  report.engine = name_of(plan.front().engine);
  report.fused_steps = plan.front().depth;
  report.threads = plan.front().threads;

  Transfers transfers;
  if (options.stream != nullptr) transfers.stream = options.stream;
  const auto start = std::chrono::steady_clock::now();
  carry_out(job, report.device, {job.rule, job.kernels, problem, plan}, checked, transfers);
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  report.steps = job.steps;
  report.cells_per_second =
      static_cast<double>(cells) * static_cast<double>(job.steps) / report.seconds;
  report.bytes_to_device = transfers.bytes_to_device;
  report.bytes_to_host = transfers.bytes_to_host;
  log_parts(LogLevel::info, report);
  return report;
}

}  // namespace pskel::detail
