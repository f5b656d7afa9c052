// Executor: one device at work on one program, with its stream, its engine and its scratch memory.
#pragma once

#include "engines/passes.hpp"
#include "planning/planner.hpp"
#include "pskel/execution/report.hpp"

namespace pskel::detail {

class Executor {
 public:
  // Binds the rule to the planner's device. A functor that holds the `written` grid is refused.
  Executor(const Planner& plans, Transfers& transfers, const Grid* written);

  const Planner& planner;

  Engine& engine() { return *engine_; }

  // The same, for a plan that is about to be carried out, and that the Report may then name.
  Engine& engine_for(const Plan& plan);
  void describe(Report& report) const;

  // A pass over the whole domain from this step. It lacks its cells and its levels.
  Pass blank_pass(std::int64_t step) const;

  // The rule, bound to the side where the cells lie. Under slabs, that is not the engine's.
  const Binding& rule_beside_cells();

  // How much so many cells differ between two dense grids on that side.
  Change compare(const Patch& before, const Patch& after, Index count);

 private:
  Transfers& transfers_;
  Binding rule_;
  std::optional<Binding> host_rule_;
  std::unique_ptr<Engine> engine_;
  Allocation scratch_;
  Schedule most_fused_{.levels = 0};
};

void describe(Report& report, const Schedule& schedule, const Domain& domain);

// Tries the functor at the first step and the last of so many, and writes nothing but the pass's
// output. A fault at the first throws. One at the last returns false: it is only likely, since the
// cells will be others by then.
bool rehearse(Executor& executor, Pass pass, std::int64_t steps);

}  // namespace pskel::detail
