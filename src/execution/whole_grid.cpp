#include "execution/whole_grid.hpp"

#include <algorithm>

#include "engines/parts.hpp"
#include "planning/explain.hpp"
#include "planning/memo.hpp"

namespace pskel::detail {

WholeGrid::WholeGrid(const Program& program, const Run& run, Device device, Transfers& transfers)
    : program_(program),
      run_(run),
      transfers_(transfers),
      planner_(program, device, run.options, run.hints, run.steps),
      is_own_source_(run.target().overlaps(run.source())),
      has_spare_((is_own_source_ || program.domain.stages > 1) && !planner_.is_in_place()) {
  if (device == Device::cuda) planner_.make_fit(gpu_bytes());
}

// Even after a failure, the caller's own memory must hold structs.
WholeGrid::~WholeGrid() {
  if (pass_.words != nullptr) run_.target().join_if_borrowed();
}

// All that `start` may allocate.
GpuBytes WholeGrid::gpu_bytes() const {
  GpuBytes bytes;
  bytes.add(run_.target(), has_spare_);
  for (std::size_t layer = 0; layer <= run_.fields.size(); ++layer) {
    if (&run_.layer(layer) != &run_.target()) bytes.add(run_.layer(layer));
  }
  if (run_.goal && program_.domain.stages > 1) bytes.needed += run_.target().storage().bytes();
  return bytes;
}

void WholeGrid::bring_cells(const Grid* written) {
  executor_ = std::make_unique<Executor>(planner_, transfers_, written);
  pass_ = executor_->blank_pass(run_.source().step());
  for (std::size_t layer = 0; layer <= run_.fields.size(); ++layer) {
    pass_.inputs[layer] = bring_layer(layer);
  }
  if (has_spare_) pass_.output = spare_ = run_.target().spare(planner_.side());
}

void* WholeGrid::bring_layer(std::size_t layer) {
  Grid& grid = run_.layer(layer);
  if (layer > 0 || pass_.words == nullptr) return grid.bring(planner_.side(), transfers_);
  return grid.bring_split(*pass_.words, planner_.kind().threads, transfers_);
}

// Whether the cells that a plan starts from are gone after its first pass.
bool WholeGrid::overwrites_cells(const Plan& plan) const {
  return planner_.is_in_place() || std::ranges::any_of(plan, &Schedule::writes_input);
}

void WholeGrid::start() {
  Grid& target = run_.target();
  const Side side = planner_.side();
  const std::int64_t steps = longest_advance(run_);
  bring_cells(&target);
  if (!rehearse(*executor_, pass_, run_.steps)) backup_ = target.back_up(transfers_);
  disable_fusion_if_compute_bound(steps);
  executor_->engine().prepare(planner_.plan(steps));
  if (planner_.slabs()) {
    target.pin_host();
    for (std::size_t layer = 0; layer <= run_.fields.size(); ++layer) run_.layer(layer).pin_host();
  }
  if (run_.goal) {
    executor_->engine().prepare(planner_.plan(1));
    if (count_passes(planner_.plan(1)) > 1 || overwrites_cells(planner_.plan(1)))
      third_ = Allocation(space_of(side), target.storage().bytes());
  }
  recorder_.attach(pass_, planner_, run_.traces, program_.domain.whole(), {}, steps, transfers_);
  target_ = pass_.words != nullptr ? bring_layer(0) : target.overwrite(side);
}

void WholeGrid::advance(std::int64_t steps) {
  const Plan& plan = planner_.plan(steps);
  const Turns turns = planner_.is_in_place()      ? Turns{}
                      : !is_own_source_           ? Turns::ending_in(target_, spare_, plan)
                      : pass_.inputs[0] == spare_ ? Turns{target_, spare_}
                                                  : Turns{spare_, target_};
  take_passes(executor_->engine_for(plan), plan, pass_, turns);
  if (run_.traces != nullptr) wait();
  recorder_.deliver(pass_, transfers_);
}

Change WholeGrid::measure_step() {
  const Plan& plan = planner_.plan(1);
  Patch before = program_.input(pass_, 0);
  if (overwrites_cells(plan)) {
    const Patch kept = pass_.grid(third_.data(), before.cell_bytes);
    copy_piece(kept, before, {program_.domain.whole(), {}}, transfers_);
    before = kept;
    advance(1);
  } else {
    void* const after = before.cells == spare_ ? target_ : spare_;
    take_passes(executor_->engine_for(plan), plan, pass_,
                Turns::ending_in(after, third_.data(), plan));
  }
  return executor_->compare(before, program_.input(pass_, 0), program_.domain.extent.volume());
}

void WholeGrid::finish(Report& report) {
  if (pass_.inputs[0] == spare_) run_.target().adopt_spare(planner_.side(), transfers_);
  run_.target().set_step(pass_.start.step);
  run_.target().settle(transfers_);
  executor_->describe(report);
  report.gpu_share = planner_.device == Device::cuda ? 1 : 0;
}

void WholeGrid::abandon() {
  if (backup_.data() != nullptr) run_.target().restore(backup_, transfers_);
}

// No estimate can see how heavy a functor is. So the first run of each kind times a pass. Returns
// false if only that could tell, and the run has not started.
bool WholeGrid::disable_fusion_if_compute_bound(std::int64_t steps) {
  if (!planner_.needs_trial(steps)) return true;
  const std::optional<bool> is_bound =
      recall<bool>(planner_.kind(), steps, 0, [&]() -> std::optional<bool> {
        if (!executor_) return {};
        return is_compute_bound(executor_->engine(), planner_.candidates(1).front(),
                                planner_.plan(steps).front(), pass_);
      });
  if (is_bound == true) planner_.disable_fusion();
  return is_bound.has_value();
}

void WholeGrid::explain(RunPlan& plan) {
  const std::int64_t steps = longest_advance(run_);
  const bool is_settled = disable_fusion_if_compute_bound(steps);
  explain_passes(planner_, steps, plan);
  plan.gpu_share = planner_.device == Device::cuda ? 1 : 0;
  if (is_settled) return;
  plan.why.emplace_back("The first run times a pass, and fuses none if the functor is heavy.");
}

Timing WholeGrid::time_plans() {
  bring_cells(nullptr);
  const Plan candidates = planner_.candidates(run_.steps);
  Pass trial = pass_;
  std::function<void()> restore;
  if (overwrites_cells(candidates)) {
    third_ = Allocation(Space::host, run_.source().storage().bytes());
    trial.inputs[0] = third_.data();
    if (planner_.is_in_place()) trial.output = third_.data();
    restore = [&] {
      copy_piece(program_.input(trial, 0), program_.input(pass_, 0), {program_.domain.whole(), {}},
                 transfers_);
    };
  }
  const Timing fastest = find_fastest(executor_->engine(), candidates, trial, restore);
  run_.source().settle(transfers_);
  return fastest;
}

}  // namespace pskel::detail
