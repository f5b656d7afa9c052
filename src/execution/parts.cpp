#include "execution/parts.hpp"

#include <algorithm>
#include <future>

#include "execution/share.hpp"
#include "planning/explain.hpp"
#include "planning/tuning.hpp"
#include "pskel/runtime/device.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// Launches and copies may block, so a GPU that works beside the CPU gets a thread of its own.
std::future<void> advance_beside(Part& part, std::int64_t steps) {
  return std::async(std::launch::async, [&part, steps, gpu = current_gpu().index] {
    select_gpu(gpu);
    part.advance(steps);
    part.executor().engine().finish();
  });
}

class Parts final : public Stepper {
 public:
  Parts(const Program& program, const Run& run, PartList parts, std::int64_t round_steps,
        std::unique_ptr<Exchange> exchange, Transfers& transfers)
      : program_(program),
        run_(run),
        parts_(std::move(parts)),
        round_steps_(round_steps),
        exchange_(std::move(exchange)),
        transfers_(transfers) {}

  void explain(RunPlan& plan) override {
    if (!parts_.empty()) {
      explain_passes(parts_.front()->planner(), round_steps_, plan);
      plan.why.push_back(text("The shares trade halos once in ", round_steps_, " steps."));
    }
    plan.why.push_back(text("The figures are those of ",
                            parts_.size() < 2 ? "this process's" : "the GPU's", " share."));
    if (parts_.size() < 2) return;
    const Schedule& on_cpu = parts_.back()->planner().plan(round_steps_).front();
    plan.engine += text(" and ", name_of(on_cpu.engine));
    plan.threads = on_cpu.threads;
    plan.gpu_share = gpu_share();
  }

  void start() override {
    wait_for_copies();
    Traces* const traces = exchange_->own_traces(run_.traces);
    for (const auto& part : parts_) {
      // A lone part leaves its memory with the grid, for the next run.
      part->start(traces, parts_.size() == 1 ? run_.target().swap_scratch({}) : Allocation());
    }
    home_ = parts_.size() == 1 ? parts_.front()->side() : run_.source().current_side();
    run_.target().provide(home_);
    exchange_->load(parts_);
    wait_for_copies();
    for (const auto& part : parts_) part->loaded();
  }

  void advance(std::int64_t steps) override {
    is_between_steps_ = false;
    try {
      for (std::int64_t left = steps; left > 0; left -= round_steps_) {
        std::function<void()> wait_for_halo;
        if (std::exchange(halos_are_stale_, true)) {
          exchange_->send(parts_, div_up(left, round_steps_));
          wait_for_halo = [this] { exchange_->receive(parts_); };
          if (!exchange_->overlaps()) std::exchange(wait_for_halo, nullptr)();
        }
        const std::int64_t round = smaller(left, round_steps_);
        std::future<void> beside;
        wait_for_copies();
        if (parts_.size() > 1) beside = advance_beside(*parts_.front(), round);
        if (!parts_.empty()) parts_.back()->advance(round, wait_for_halo);
        if (beside.valid()) beside.get();
      }
    } catch (...) {
      exchange_->abandon();
      throw;
    }
    for (const auto& part : parts_) part->deliver();
    exchange_->conclude(steps);
    steps_done_ += steps;
    is_between_steps_ = true;
  }

  Change measure_step() override {
    for (const auto& part : parts_) part->remember();
    advance(1);
    is_between_steps_ = false;
    Change own;
    for (const auto& part : parts_) own = merged(own, part->change());
    const Change total = exchange_->total(own);
    is_between_steps_ = true;
    return total;
  }

  void finish(Report& report) override {
    if (!is_between_steps_) return;
    Grid& target = run_.target();
    const Patch cells =
        Patch::dense(target.overwrite(home_), own_box(run_.out), program_.cells.result, home_);
    for (const auto& part : parts_) part->store(cells);
    if (parts_.size() > 1 || home_ == Side::device) wait_for(transfers_.stream);
    target.set_step(run_.source().step() + steps_done_);
    target.settle(transfers_);
    if (parts_.size() == 1) target.swap_scratch(parts_.front()->release_memory());

    report.ranks = exchange_->processes();
    if (!parts_.empty()) parts_.front()->executor().describe(report);
    if (parts_.size() < 2) return;
    Report on_cpu;
    parts_.back()->executor().describe(on_cpu);
    report.engine += " and " + on_cpu.engine;
    report.threads = on_cpu.threads;
    report.gpu_share = gpu_share();
  }

 private:
  // The CPU must not touch its part of a hybrid run while the GPU still copies to it or from it.
  void wait_for_copies() const {
    if (parts_.size() > 1) wait_for(transfers_.stream);
  }

  double gpu_share() const {
    return static_cast<double>(parts_.front()->owned.size().volume()) /
           static_cast<double>(program_.domain.extent.volume());
  }

  const Program& program_;
  const Run& run_;
  PartList parts_;
  std::int64_t round_steps_;
  std::unique_ptr<Exchange> exchange_;
  Transfers& transfers_;
  Side home_ = Side::host;  // Where the result goes.
  std::int64_t steps_done_ = 0;
  bool halos_are_stale_ = false;
  bool is_between_steps_ = true;  // In every part, in every process.
};

}  // namespace

std::unique_ptr<Stepper> make_parts_stepper(const Program& program, const Run& run, PartList parts,
                                            std::int64_t round_steps,
                                            std::unique_ptr<Exchange> exchange,
                                            Transfers& transfers) {
  return std::make_unique<Parts>(program, run, std::move(parts), round_steps, std::move(exchange),
                                 transfers);
}

std::int64_t steps_a_round(const Domain& domain, const Run& run, std::int64_t wanted,
                           Index thinnest) {
  const Index halo = larger<Index>(domain.halo(domain.stages).x, 1);
  const int asked = run.hints.overrides.round_steps;
  const std::int64_t steps =
      asked > 0 ? asked : smaller(wanted, thinnest / (tuning::halos_in_a_part * halo));
  return std::clamp<std::int64_t>(steps, 1, longest_advance(run));
}

}  // namespace pskel::detail
