#include "skeletons/placement.hpp"

#include <limits>

#include "containers/index_check.hpp"
#include "engines/cellwise.hpp"
#include "runtime/text.hpp"
#include "skeletons/admission.hpp"
#include "skeletons/share.hpp"

namespace pskel::detail {

Placement::Placement(const Job& job, Device device, const Domain& domain, Transfers& transfers)
    : job_(job),
      device_(device),
      transfers_(transfers),
      checked_(is_checked(job.options)),
      problem_{domain, {job.source().storage().cell_bytes()}, job.steps, 0, job.overrides} {
  const RunOptions& options = job.options;
  problem_.result_bytes = job.kernels.result_bytes;
  for (const Operand& field : job.fields) {
    problem_.layer_bytes.push_back(field.grid->storage().cell_bytes());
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
    if (job.in.share) cpu_.processes = job.in.share->processes_on_machine();
    key_.threads = cpu_.threads;
    problem_.rows_together = job.kernels.rows_together;
    if (!job.overrides.pairs_rows.value_or(cpu_.is_amd)) problem_.rows_together = 1;
  }
  if (job.tuned && job.tuned->key == key_) problem_.tuned = job.tuned->phase;
}

void Placement::make_fit(GpuBytes bytes) {
  if (device_ != Device::cuda || bytes.needed <= gpu_room(job_.options, bytes)) return;
  const std::size_t room = gpu_room(job_.options, {bytes.needed, 0});
  const std::size_t least = least_slab_bytes(problem_);
  if (room < least) refuse_for_room(job_.options, smaller(least, bytes.needed), room);
  slabs_ = slab_layout(problem_, room);
  cpu_ = survey_cpu(job_.options.threads);
}

Plan Placement::plan(std::int64_t steps) const {
  Problem problem = problem_;
  problem.steps = steps;
  if (device_ == Device::sequential) return plan_sequential(problem);
  if (device_ == Device::openmp) return plan_openmp(problem, cpu_);
  return slabs_ ? plan_slabs(problem, gpu_, *slabs_) : plan_cuda(problem, gpu_);
}

const Plan& Placement::prepare(std::int64_t steps) {
  if (const auto known = plans_.find(steps); known != plans_.end()) return known->second;
  const Plan phases = plan(steps);
  for (const Phase& phase : phases) {
    engine().prepare(phase);
    if (log_level() < LogLevel::debug) continue;
    log_parts(LogLevel::debug, "plan for ", to_string(Shape{domain().rank, domain().extent}),
              " on ", to_string(device_), ": ", phase.passes, " x ", to_string(phase, domain()));
  }
  return plans_[steps] = phases;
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
  const Grid* const written = job_.to_tune != nullptr ? nullptr : &job_.target();
  const Side runs_on = device_ == Device::cuda ? Side::device : Side::host;
  rule_ = std::make_unique<Binding>(job_.rule, kernels.copy_rule,
                                    Binding::Terms{runs_on, transfers_, written});
  const Work work{*rule_, kernels, problem_, job_.options.flush_denormals};
  engine_ = device_ == Device::sequential ? make_sequential_engine(work)
            : slabs_                      ? make_slab_engine(work, gpu_, *slabs_, transfers_)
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

void* Placement::advance(const Plan& plan, const Pass& pass, Turns turns, const LateHalo* late) {
  if (plan.front().depth > deepest_.depth) deepest_ = plan.front();
  return take_passes(engine(), plan, pass, turns, problem_.cell_bytes(), late);
}

const Binding& Placement::rule_beside_cells() {
  engine();
  if (slabs_ && !host_rule_) {
    host_rule_ = std::make_unique<Binding>(job_.rule, job_.kernels.copy_rule,
                                           Binding::Terms{Side::host, transfers_, nullptr});
  }
  return host_rule_ ? *host_rule_ : *rule_;
}

void Placement::rehearse_corners(Pass pass) {
  const Box cells = pass.target.within(domain().updated);
  if (cells.empty()) return;
  pass.output = nullptr;
  pass.checked = true;
  constexpr Point one{1, 1, 1};
  for (const Point corner : {cells.begin, cells.end - one}) {
    pass.target = {corner, corner + one};
    if (side() == Side::host) {
      const void* const rule = rule_beside_cells().functor();
      const CheckingScope scope(Checking::rehearsal);
      job_.kernels.step_cells(rule, pass, pass.target);
    } else {
      engine().advance({.engine = EngineKind::direct}, pass);
    }
  }
}

bool Placement::rehearse(Pass pass, std::int64_t steps) {
  if (device_ == Device::cuda && !job_.kernels.may_hold_tables) return true;
  pass.depth = 1;
  table_was_read = false;  // It finds the tables that a lambda holds by reference.
  rehearse_corners(pass);
  engine().finish();
  if (steps == 1 || !(job_.kernels.may_hold_tables || table_was_read)) return true;

  // A step of every cell also finds a table that a point source reads. Long runs can afford it.
  constexpr std::int64_t long_run_steps = 100;
  try {
    pass.start.step += steps - 1;
    for (; pass.start.stage < domain().stages; ++pass.start.stage) {
      if (steps < long_run_steps || slabs_) {
        rehearse_corners(pass);
      } else {
        engine().advance(candidates().front(), pass);
      }
    }
    engine().finish();
    return true;
  } catch (const CudaError&) {
    throw;
  } catch (...) {  // A fault, or whatever the functor throws.
    if (side() == Side::device) rule_->forget_fault();
    return false;
  }
}

Change Placement::compare(const void* before, const void* after, Index count) {
  const Binding& rule = rule_beside_cells();
  Change change;
  const Venue venue{side(), larger(cpu_.threads, 1), transfers_.stream,
                    job_.options.flush_denormals};
  fold_cells(job_.kernels.comparison, rule.functor(), {{before, after}, nullptr, count, {}}, venue,
             scratch_, &change);
  rule.throw_any_fault();
  return change;
}

void Placement::describe(Report& report) const { detail::describe(report, deepest_, domain()); }

Pass bring_cells(const Job& job, const Placement& placement, Transfers& transfers) {
  Pass pass = placement.blank_pass(job.source().step());
  pass.inputs[0] = job.source().bring(placement.side(), transfers);
  for (std::size_t field = 0; field < job.fields.size(); ++field) {
    pass.inputs[field + 1] = job.fields[field].grid->bring(placement.side(), transfers);
  }
  return pass;
}

void describe(Report& report, const Phase& phase, const Domain& domain) {
  report.engine = name_of(phase.engine);
  const bool is_streamed = phase.engine == EngineKind::slabs;
  report.fused_steps = larger((is_streamed ? phase.inner_depth : phase.depth) / domain.stages, 1);
  report.threads = phase.threads;
  if (!is_streamed) return;
  add_note(report,
           text("the grid visits the GPU in slabs of ", to_string(Shape{domain.rank, phase.tile}),
                ", for ", phase.depth / domain.stages, " steps at a time"));
}

}  // namespace pskel::detail
