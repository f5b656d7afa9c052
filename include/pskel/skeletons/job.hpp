// Where a Stencil's templates end and the compiled library begins.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "pskel/containers/probes.hpp"
#include "pskel/engines/kernels.hpp"
#include "pskel/engines/phase.hpp"
#include "pskel/skeletons/converge.hpp"
#include "pskel/skeletons/operand.hpp"
#include "pskel/skeletons/options.hpp"
#include "pskel/skeletons/report.hpp"
#include "pskel/skeletons/run_plan.hpp"

namespace pskel::detail {

// What to do, with no word of the functor.
struct Request {
  Operand in;
  Operand out;  // The same grid, unless this is an `apply`.
  std::int64_t steps;
  const RunOptions& options;
  Traces* traces = nullptr;
  const Converge* goal = nullptr;
  std::optional<Tuned>* to_tune = nullptr;  // If set, the job measures plans and changes no cell.
  RunPlan* to_plan = nullptr;               // If set, the job only says what it would do.
  std::int64_t steps_before = 0;            // What earlier jobs of the same run have taken.

  Grid& source() const { return *in.grid; }
  Grid& target() const { return *out.grid; }
};

// A request for steps that no observer interrupts, with the functor as it is then.
struct Job : Request {
  const void* rule;
  Kernels kernels;
  Domain domain;
  std::span<const Operand> fields;
  bool changes_cell_type;
  Overrides overrides;
  std::optional<Tuned> tuned;
};

// Makes a Job of a request, and runs it.
using Submit = std::function<Report(const Request&)>;

// Checks the request, submits its jobs, and calls the observer between them.
Report run_request(Request request, const Submit& submit);

// Checks the job, chooses a device, plans, and carries the plan out.
Report run_job(const Job& job);

// Whether a run with these options must follow the definition to the letter.
bool is_literal(const RunOptions& options);

}  // namespace pskel::detail
