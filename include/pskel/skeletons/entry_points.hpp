// The three ways from a Stencil into the compiled library.
#pragma once

#include <functional>

#include "pskel/engines/program.hpp"
#include "pskel/execution/report.hpp"
#include "pskel/execution/run.hpp"
#include "pskel/planning/run_plan.hpp"

namespace pskel::detail {

// An observer may change the functor or the Mask, so after each call `bind_again` makes a new
// Program.
Report run_stencil(const Run& asked, Program&& program, const std::function<Program()>& bind_again);

RunPlan plan_stencil(Run run, const Program& program);

// Leaves the fastest plan in `tuned`, and reports on it.
Report tune_stencil(const Run& run, const Program& program, std::shared_ptr<const Tuned>& tuned);

// A Program with its domain and its cells' sizes. The Stencil adds what needs the types.
Program blank_program(const Run& run, const Footprint& mask, const Edges& edges, int stages);

// Whether a run with these options must follow the definition to the letter.
bool is_literal(const RunOptions& options);

// From a catch block: throws again, here and in any other processes that hold the grid.
void rethrow_together(const Operand& grid);

}  // namespace pskel::detail
