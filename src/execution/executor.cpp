#include "execution/executor.hpp"

#include "engines/cellwise.hpp"
#include "engines/cuda/shifting.hpp"
#include "planning/explain.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {

Executor::Executor(const Planner& plans, Transfers& transfers, const Grid* written)
    : planner(plans),
      transfers_(transfers),
      rule_(plans.program.rule.get(), plans.program.kernels.copy_rule,
            {plans.device == Device::cuda ? Side::device : Side::host, transfers, written}) {
  const Program& program = planner.program;
  if (const std::optional<SlabLayout>& slabs = planner.slabs()) {
    engine_ = make_slab_engine(program, rule_, *slabs, transfers);
  } else if (planner.device == Device::cuda) {
    engine_ = make_cuda_engine(program, rule_, transfers.stream);
    if (planner.limits().shift > 0)
      engine_ = make_shifting_engine(program, std::move(engine_), transfers.stream);
  } else {
    engine_ = make_cpu_engine(program, rule_);
  }
}

Engine& Executor::engine_for(const Plan& plan) {
  if (plan.front().levels > most_fused_.levels) most_fused_ = plan.front();
  return *engine_;
}

void Executor::describe(Report& report) const {
  detail::describe(report, most_fused_, planner.program.domain);
}

Pass Executor::blank_pass(std::int64_t step) const {
  Pass pass{};
  pass.domain = planner.program.domain;
  pass.target = pass.domain.whole();
  pass.start = {step, 0};
  pass.checked = planner.is_checked;
  pass.flushes_denormals = planner.options.flush_denormals;
  pass.words = planner.words();
  return pass;
}

const Binding& Executor::rule_beside_cells() {
  if (planner.slabs() && !host_rule_) {
    host_rule_.emplace(planner.program.rule.get(), planner.program.kernels.copy_rule,
                       Binding::Terms{Side::host, transfers_, nullptr});
  }
  return host_rule_ ? *host_rule_ : rule_;
}

Change Executor::compare(const Patch& before, const Patch& after, Index count) {
  const Binding& rule = rule_beside_cells();
  Venue venue{planner.side(), threads_on(planner.device, planner.options), transfers_.stream,
              planner.options.flush_denormals};
  Operands grids{{before.cells, after.cells}, nullptr, count, {}};
  for (const Patch* grid : {&before, &after}) {
    if (grid->words == nullptr) continue;
    const unsigned number = grid == &before ? 0 : 1;
    grids.split_inputs |= 1U << number;
    grids.width = static_cast<int>(grid->strides.row);
    venue.split_inputs.push_back(
        {number, grid->cell_bytes, [grid](Index first, Index length, void* cells) {
           copy_stretch(cells, *grid, first, length);
         }});
  }
  Change change;
  fold_cells(planner.program.kernels.comparison, rule.functor(), grids, venue, scratch_, &change);
  rule.throw_any_fault();
  return change;
}

void describe(Report& report, const Schedule& schedule, const Domain& domain) {
  report.engine = name_of(schedule.engine);
  report.fused_steps = fused_steps_of(schedule, domain);
  report.threads = schedule.threads;
  if (schedule.engine != EngineKind::slabs) return;
  add_note(report.note, text("the grid visits the GPU in slabs of ",
                             to_string(Shape{domain.rank, schedule.tile}), ", for ",
                             schedule.levels / domain.stages, " steps at a time"));
}

}  // namespace pskel::detail
