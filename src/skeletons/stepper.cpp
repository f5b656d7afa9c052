// Decides how far a run goes at a time, and when it stops.
#include "skeletons/stepper.hpp"

#include <algorithm>
#include <cmath>

#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"
#include "skeletons/recorder.hpp"

namespace pskel::detail {
namespace {

void make_room(Traces& traces, std::int64_t steps) {
  try {
    traces.reserve(steps);
  } catch (const std::exception&) {  // The vector's bad_alloc, or its length_error.
    throw MemoryError(
        text("there is no room to record ", traces.points.size(), " probes for ", steps, " steps"));
  }
}

class Driver {
 public:
  Driver(const Job& job, Stepper& stepper, Report& report)
      : job_(job), stepper_(stepper), report_(report) {}

  void advance_to(std::int64_t step) {
    const std::int64_t most = longest_advance(job_);
    while (report_.steps < step) {
      const std::int64_t steps = smaller(step - report_.steps, most);
      stepper_.advance(steps);
      report_.steps += steps;
    }
  }

  // Goes from one checked step to the next. Returns the step at which the job ends.
  std::int64_t iterate(const Converge& goal) {
    for (std::int64_t checked = 0; checked < job_.steps;) {
      const std::int64_t in_run = job_.steps_before + checked;
      checked += smaller(goal.check_every - in_run % goal.check_every, goal.max_steps - in_run);
      if (checked > job_.steps) break;

      advance_to(checked - 1);
      std::optional<Change> change = stepper_.foresee();
      if (!change) {
        change = stepper_.measure_step();
        ++report_.steps;
      }
      diverged = !change->is_finite();
      if (diverged) return checked;
      report_.residual = residual_of(*change, goal.norm, job_.domain.grid_extent.volume());
      report_.converged = report_.residual <= goal.tolerance;
      if (report_.converged) return checked;
    }
    return job_.steps;
  }

  bool diverged = false;

 private:
  const Job& job_;
  Stepper& stepper_;
  Report& report_;
};

}  // namespace

double residual_of(Change change, Norm norm, Index cells) {
  const double largest = change.largest();
  if (norm == Norm::max) return largest;
  // The squares may have overflowed or vanished, but the answer lies between these two.
  const double root = std::sqrt(static_cast<double>(cells));
  return std::clamp(std::sqrt(change.squares) / root, largest / root, largest);
}

std::int64_t longest_advance(const Job& job) {
  const std::int64_t most = most_steps_at_once(job.traces, job.source().storage().cell_bytes());
  return std::min({job.steps, most, job.goal != nullptr ? job.goal->check_every : most});
}

void drive(const Job& job, Stepper& stepper, Report& report) {
  if (job.traces != nullptr) make_room(*job.traces, job.steps);
  stepper.start();
  Driver driver(job, stepper, report);
  // A plan for another count of steps may need more memory. Without it, the steps so far are kept.
  try {
    driver.advance_to(job.goal != nullptr ? driver.iterate(*job.goal) : job.steps);
    stepper.wait();
  } catch (const MemoryError&) {
    stepper.finish(report);
    throw;
  } catch (const CudaMallocError&) {
    stepper.finish(report);
    throw;
  } catch (const ShapeError&) {
    stepper.abandon();
    throw;
  }
  stepper.finish(report);
  if (!driver.diverged) return;

  const std::int64_t step = job.target().step();
  const std::int64_t in_run = job.steps_before + report.steps;
  throw DivergedError(text("the run diverged: a cell's change at step ", step,
                           step == in_run ? "" : text(", step ", in_run, " of this run,"),
                           " is NaN or infinite; the time step may be too long"),
                      step);
}

}  // namespace pskel::detail
