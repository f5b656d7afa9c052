#include "skeletons/placement.hpp"

#include <limits>

#include "engines/cellwise.hpp"
#include "runtime/text.hpp"
#include "skeletons/admission.hpp"

namespace pskel::detail {

Placement::Placement(const Job& job, Device device, const Domain& domain, Transfers& transfers)
    : job_(job),
      device_(device),
      transfers_(transfers),
      checked_(is_checked(job.options)),
      problem_{domain, {job.source.storage().cell_bytes()}, job.steps, 0, job.overrides} {
  const RunOptions& options = job.options;
  for (const auto& field : job.fields) {
    problem_.layer_bytes.push_back(field->storage().cell_bytes());
  }
  // Only the one-step engines look at each read.
  if (!checked_ && job.kernels.fill_halo != nullptr) {
    problem_.most_fused_steps =
        options.fused_steps > 0 ? options.fused_steps : std::numeric_limits<int>::max();
  }

  key_ = {reinterpret_cast<void (*)()>(job.kernels.step_cells), domain.extent, domain.radius,
          domain.points, domain.wrapping_axes};
  if (device == Device::cuda) {
    gpu_ = survey_kernels(job.kernels.gpu, problem_);
    key_.gpu = current_gpu().index;
  } else if (device == Device::openmp) {
    cpu_ = survey_cpu(options.threads);
    key_.threads = cpu_.threads;
    problem_.rows_together = job.kernels.rows_together;
    if (!job.overrides.pairs_rows.value_or(cpu_.is_amd)) problem_.rows_together = 1;
  }
  if (job.tuned && job.tuned->key == key_) problem_.tuned = job.tuned->phase;
}

const Plan& Placement::prepare(std::int64_t steps) {
  if (const auto known = plans_.find(steps); known != plans_.end()) return known->second;
  Problem problem = problem_;
  problem.steps = steps;
  const Plan plan = device_ == Device::sequential ? plan_sequential(problem)
                    : device_ == Device::cuda     ? plan_cuda(problem, gpu_)
                                                  : plan_openmp(problem, cpu_);
  for (const Phase& phase : plan) {
    engine().prepare(phase);
    if (log_level() < LogLevel::debug) continue;
    log_parts(LogLevel::debug, "plan for ", to_string(Shape{domain().rank, domain().extent}),
              " on ", to_string(device_), ": ", phase.passes, " x ", to_string(phase, domain()));
  }
  return plans_[steps] = plan;
}

std::vector<Phase> Placement::candidates() const {
  if (device_ == Device::sequential) return {plan_sequential({domain(), {}, 1})};
  const int most_depth = problem_.depth_limit(problem_.steps);
  return device_ == Device::cuda ? cuda_candidates(problem_, gpu_, most_depth)
                                 : openmp_candidates(problem_, cpu_, most_depth);
}

bool Placement::is_estimated() const {
  return !problem_.tuned && !job_.overrides.engine && job_.options.fused_steps == 0;
}

void Placement::forbid_fusing() {
  problem_.most_fused_steps = 0;
  plans_.clear();
}

Engine& Placement::engine() {
  if (engine_) return *engine_;
  const Kernels& kernels = job_.kernels;
  const Grid* const written = job_.to_tune != nullptr ? nullptr : &job_.target;
  rule_.emplace(job_.rule, kernels.copy_rule,
                Binding::Terms{side(), transfers_, written, checked_ || kernels.checks_indices});
  const Work work{*rule_, kernels, problem_, job_.options.flush_denormals};
  engine_ = device_ == Device::sequential ? make_sequential_engine(work)
            : device_ == Device::cuda     ? make_cuda_engine(work, transfers_.stream)
                                          : make_openmp_engine(work);
  return *engine_;
}

Pass Placement::blank_pass(std::int64_t step) const {
  Pass pass{};
  pass.domain = domain();
  pass.target = domain().whole();
  pass.start = {step, 0};
  pass.checked = checked_;
  return pass;
}

void* Placement::advance(const Plan& plan, const Pass& pass, Turns turns) {
  if (plan.front().depth > deepest_.depth) deepest_ = plan.front();
  return take_passes(engine(), plan, pass, turns, problem_.cell_bytes());
}

Change Placement::compare(const void* before, const void* after, Index count) {
  engine();
  Change change;
  const Venue venue{side(), larger(cpu_.threads, 1), transfers_.stream,
                    job_.options.flush_denormals};
  fold_cells(job_.kernels.comparison, rule_->functor(), {{before, after}, nullptr, count, {}},
             venue, scratch_, &change);
  rule_->throw_any_fault(transfers_.stream);
  return change;
}

void Placement::describe(Report& report) const { detail::describe(report, deepest_, domain()); }

Pass bring_cells(const Job& job, const Placement& placement, Transfers& transfers) {
  Pass pass = placement.blank_pass(job.source.step());
  pass.inputs[0] = job.source.bring(placement.side(), transfers);
  for (std::size_t field = 0; field < job.fields.size(); ++field) {
    pass.inputs[field + 1] = job.fields[field]->bring(placement.side(), transfers);
  }
  return pass;
}

void describe(Report& report, const Phase& phase, const Domain& domain) {
  report.engine = name_of(phase.engine);
  report.fused_steps = larger(phase.depth / domain.stages, 1);
  report.threads = phase.threads;
}

}  // namespace pskel::detail
