// A run under way, and the loop that takes its steps.
#pragma once

#include <memory>
#include <optional>

#include "planning/choice.hpp"
#include "pskel/engines/program.hpp"
#include "pskel/execution/report.hpp"
#include "pskel/execution/run.hpp"
#include "pskel/planning/run_plan.hpp"

namespace pskel::detail {

// There are two kinds: WholeGrid, and Parts.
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

  // Then leaves the result and its step count in the run's target, and says how it came about.
  virtual void finish(Report& report) = 0;

  // After a fault: puts the target's cells back, if they changed and there is a copy of them.
  virtual void abandon() {}
};

// Lays the grid out: whole on that device, on both, or over the processes that hold it.
std::unique_ptr<Stepper> make_stepper(const Program& program, const Run& run, Device device,
                                      Transfers& transfers);
std::unique_ptr<Stepper> make_hybrid_stepper(const Program& program, const Run& run,
                                             Transfers& transfers);

// The step loop. It takes the run's steps, or stops where its goal is met.
Report take_steps(const Program& program, const Run& run, const DeviceChoice& choice);

std::int64_t longest_advance(const Run& run);
double residual_of(Change change, Norm norm, Index cells);

inline Transfers transfers_for(const RunOptions& options) {
  return options.stream != nullptr ? Transfers{options.stream} : Transfers{};
}

// The Report of work not yet done.
Report report_of(const DeviceChoice& choice);

// Works out the rate, and logs the Report.
void complete(Report& report, Index cells);

}  // namespace pskel::detail
