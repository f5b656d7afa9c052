#include "skeletons/part.hpp"

#include <algorithm>

#include "runtime/text.hpp"
#include "skeletons/explain.hpp"
#include "skeletons/stepper.hpp"

namespace pskel::detail {
namespace {

// Throws if an int could not count the cells along an axis.
Box checked(const Box& stored) {
  for (int axis = 0; axis < 3; ++axis) checked_extent(stored.size()[axis]);
  return stored;
}

}  // namespace

Part::Part(const Job& job, Device device, const Box& owned, std::int64_t round_steps,
           Transfers& transfers, GpuBytes other_bytes)
    : job_(job),
      transfers_(transfers),
      owned_(owned),
      stored_(checked(with_halo(job.domain, owned, round_steps))),
      round_steps_(round_steps),
      placement_(job, device, part_of(job.domain, stored_), transfers) {
  const Problem& problem = placement_.problem();
  const std::size_t remembered =
      job.goal != nullptr ? owned.size().volume() * problem.cell_bytes() : 0;
  placement_.make_fit(
      {stored_.size().volume() * problem.bytes_in_turns() + remembered + other_bytes.needed,
       other_bytes.held});
}

void Part::explain(RunPlan& plan) const {
  explain_passes(job_, placement_, round_steps_, plan);
  plan.why.push_back(text("The shares trade halos once in ", round_steps_, " steps."));
}

void Part::start(Traces* traces, Allocation used) {
  const Problem& problem = placement_.problem();
  placement_.engine();
  grids_ = TurningGrids(problem, stored_.size().volume(), side(), std::move(used));
  if (placement_.is_streamed()) grids_.memory.pin_if_large();
  if (job_.goal != nullptr) {
    remembered_ = Allocation(space_of(side()), owned_.size().volume() * problem.cell_bytes());
  }
  recorder_ = std::make_unique<Recorder>(traces, owned_, problem.cell_bytes(),
                                         longest_advance(job_), side(), transfers_);

  pass_ = placement_.blank_pass(job_.source().step());
  pass_.target = owned_.moved(Point{} - stored_.begin);
  for (std::size_t number = 0; number < problem.layer_bytes.size(); ++number) {
    pass_.inputs[number] = grids_.layer(number);
  }
}

// A run that fails leaves the job's grid as it was, so a fault at a later step needs no backup.
void Part::loaded() {
  grids_.fill_second(transfers_);
  placement_.rehearse(pass_, 1);
}

Block Part::layer(std::size_t number) const {
  return {pass_.inputs[number], stored_, side(), placement_.problem().layer_bytes[number]};
}

void Part::advance(std::int64_t steps, const std::function<void()>& wait_for_halo) {
  const Plan& plan = placement_.prepare(steps);
  const LateHalo late{pass_.target, wait_for_halo};
  pass_.recording = recorder_->recording(undelivered_, stored_.begin);
  pass_.inputs[0] =
      placement_.advance(plan, pass_, {other_grid(), const_cast<void*>(pass_.inputs[0])},
                         wait_for_halo ? &late : nullptr);
  pass_.start.step += steps;
  undelivered_ += steps;
}

void Part::deliver() {
  placement_.engine().finish();
  recorder_->deliver(std::exchange(undelivered_, 0));
}

void Part::remember() {
  const Block now = layer(0);
  copy_piece({remembered_.data(), owned_, side(), now.cell_bytes}, now, {owned_, {}}, transfers_);
}

Change Part::change() {
  // The other grid is free until the next round, and takes the owned cells without their halo.
  const Block now = layer(0);
  copy_piece({other_grid(), owned_, side(), now.cell_bytes}, now, {owned_, {}}, transfers_);
  return placement_.compare(remembered_.data(), other_grid(), owned_.size().volume());
}

void load_part(const Job& job, Part& part, Transfers& transfers) {
  const Box whole = job.domain.whole();
  for (std::size_t layer = 0; layer <= job.fields.size(); ++layer) {
    Grid& grid = layer == 0 ? job.source() : *job.fields[layer - 1].grid;
    grid.settle(transfers);
    const Side side = grid.current_side();
    const Block cells{grid.bring(side, transfers), whole, side, grid.storage().cell_bytes()};
    for (const Piece& piece : pieces_of(job.domain, part.stored(), whole)) {
      copy_piece(part.layer(layer), cells, piece, transfers);
    }
  }
  part.loaded();
}

std::int64_t steps_a_round(const Job& job, std::int64_t wanted, Index thinnest) {
  const Index reach = larger<Index>(Index{job.domain.radius} * job.domain.stages, 1);
  const std::int64_t steps = job.overrides.round_steps > 0
                                 ? job.overrides.round_steps
                                 : smaller(wanted, thinnest / (4 * reach));
  return std::clamp<std::int64_t>(steps, 1, longest_advance(job));
}

}  // namespace pskel::detail
