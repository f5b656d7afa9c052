// A rule on one device, over a grid or a part of one: its plans and its engine.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engines/passes.hpp"
#include "pskel/skeletons/job.hpp"
#include "skeletons/choice.hpp"

namespace pskel::detail {

class Placement {
 public:
  // This starts CUDA and loads the kernels, but takes no memory.
  Placement(const Job& job, Device device, const Domain& domain, Transfers& transfers);

  // Where the GPU has no room for so many bytes, the cells stay on the host and visit it in slabs.
  void make_fit(GpuBytes bytes);
  bool is_streamed() const { return slabs_.has_value(); }

  // Where the cells lie.
  Side side() const { return device_ == Device::cuda && !slabs_ ? Side::device : Side::host; }
  const Problem& problem() const { return problem_; }
  const Domain& domain() const { return problem_.domain; }
  const Tuned::Key& key() const { return key_; }

  Plan plan(std::int64_t steps) const;

  // The same, which the engine is then ready for.
  const Plan& prepare(std::int64_t steps);

  std::vector<Phase> candidates() const;  // The one-step engine comes first.

  // Whether nothing but the planner's estimates chose the depth.
  bool is_estimated() const;
  void forbid_fusing();

  // The first call binds the rule.
  Engine& engine();

  // A pass over the whole domain from this step. It lacks its cells and its depth.
  Pass blank_pass(std::int64_t step) const;

  // Queues the passes of a plan from `prepare`. See take_passes.
  void* advance(const Plan& plan, const Pass& pass, Turns turns, const LateHalo* late = nullptr);

  // Tries the functor at a run's first step and its last, and writes nothing but the pass's output.
  // A fault at the first throws. One at the last returns false: it is only likely, since the cells
  // will be others by then.
  bool rehearse(Pass pass, std::int64_t steps);

  // How much so many cells differ between two grids on this side.
  Change compare(const void* before, const void* after, Index count);

  // Names in the Report the deepest passes so far.
  void describe(Report& report) const;

 private:
  const Binding& rule_beside_cells();
  void rehearse_corners(Pass pass);

  const Job& job_;
  Device device_;
  Transfers& transfers_;
  bool checked_;
  Problem problem_;
  CpuFacts cpu_{};
  GpuFacts gpu_;
  std::optional<SlabLayout> slabs_;
  Tuned::Key key_;
  std::map<std::int64_t, Plan> plans_;
  std::unique_ptr<Binding> rule_;
  std::unique_ptr<Binding> host_rule_;  // For grids that are streamed.
  std::unique_ptr<Engine> engine_;
  Allocation scratch_;
  Phase deepest_{.depth = 0};
};

// Brings the job's grid and fields to the placement's side, and returns a pass that reads them.
Pass bring_cells(const Job& job, const Placement& placement, Transfers& transfers);

void describe(Report& report, const Phase& phase, const Domain& domain);

}  // namespace pskel::detail
