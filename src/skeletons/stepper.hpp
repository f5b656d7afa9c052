// A run under way. Each way of laying a grid out over devices has its own kind.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "pskel/skeletons/job.hpp"

namespace pskel::detail {

class Stepper {
 public:
  Stepper() = default;
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  virtual ~Stepper() = default;

  // Says how it would take the steps. It need not have started.
  virtual void explain(RunPlan& plan) = 0;

  // Takes its memory and brings the cells. If that fails, no cell has changed.
  virtual void start() = 0;

  // Takes from 1 up to `longest_advance` steps, and adds them to the probes' traces.
  virtual void advance(std::int64_t steps) = 0;

  // Takes one step, and returns what it changed.
  virtual Change measure_step() = 0;

  // What the next step would change, if that is cheaper to learn than to take the step.
  virtual std::optional<Change> foresee() { return {}; }

  // Returns when the steps so far are done, and throws any fault of theirs.
  virtual void wait() {}

  // Leaves the result and its step count in the job's target, and says how it came about.
  virtual void finish(Report& report) = 0;

  // After a fault: puts the target's cells back, if they changed and there is a copy of them.
  virtual void abandon() {}
};

double residual_of(Change change, Norm norm, Index cells);

std::int64_t longest_advance(const Job& job);

// The whole grid on one device.
std::unique_ptr<Stepper> make_resident_stepper(const Job& job, Device device, Transfers& transfers);

// On the GPU and the CPU together. It writes their shares in the Report.
std::unique_ptr<Stepper> make_hybrid_stepper(const Job& job, Transfers& transfers, Report& report);

// Takes the job's steps, or stops where its goal is met, and finishes.
void drive(const Job& job, Stepper& stepper, Report& report);

}  // namespace pskel::detail
