// A run with the whole grid on one device. Its passes go back and forth between the grid and a
// spare.
#pragma once

#include "execution/executor.hpp"
#include "execution/recorder.hpp"
#include "execution/stepper.hpp"
#include "planning/trials.hpp"

namespace pskel::detail {

class WholeGrid final : public Stepper {
 public:
  WholeGrid(const Program& program, const Run& run, Device device, Transfers& transfers);

  Planner& planner() { return planner_; }

  void explain(RunPlan& plan) override;
  void start() override;
  void advance(std::int64_t steps) override;
  Change measure_step() override;
  std::optional<Change> foresee() override { return executor_->engine().foresee(pass_); }
  void wait() override { executor_->engine().finish(); }
  void finish(Report& report) override;
  void abandon() override;

  // In place of a start: times the likely plans, and leaves the grid as it is.
  Timing time_plans();

 private:
  GpuBytes gpu_bytes() const;
  void bring_cells(const Grid* written);
  bool disable_fusion_if_compute_bound(std::int64_t steps);

  const Program& program_;
  const Run& run_;
  Transfers& transfers_;
  bool in_place_;
  bool has_spare_;
  Planner planner_;
  std::unique_ptr<Executor> executor_;
  Recorder recorder_;
  Pass pass_{};  // Its inputs are the current cells.
  void* target_ = nullptr;
  void* spare_ = nullptr;
  Allocation third_;  // A measured step of several passes must keep the cells that it started from.
  Allocation backup_;  // Of the target, if the rehearsal foresaw a fault.
};

}  // namespace pskel::detail
