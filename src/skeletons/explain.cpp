#include "skeletons/explain.hpp"

#include <algorithm>
#include <iomanip>

#include "engines/boxes.hpp"
#include "runtime/text.hpp"
#include "skeletons/admission.hpp"

namespace pskel::detail {
namespace {

std::string why_device(const Job& job, const Report& chosen) {
  if (job.options.device != Device::automatic) return "The options name the device.";
  if (device_asked(job.options) != Device::automatic) return "PSKEL_DEVICE names the device.";
  return chosen.device == Device::cuda ? "There is a GPU, and this code was compiled for it."
                                       : "The run is " + chosen.note + '.';
}

// Each level takes a narrower halo than the one before. But a warp's lanes all work at every level.
double redundant_work(const Domain& domain, const Phase& phase) {
  if (phase.engine == EngineKind::strips) return overlap(domain, phase.tile, 2 * phase.depth) - 1;
  double work = 0;
  for (int level = 0; level < phase.depth; ++level) work += overlap(domain, phase.tile, 2 * level);
  return work / phase.depth - 1;
}

// At one level a pass, tiles find their neighbours' cells in the cache.
double bytes_per_cell_step(const Problem& problem, const Phase& phase) {
  const double reads = phase.depth > 1 ? overlap(problem.domain, phase.tile, 2 * phase.depth) : 1;
  const double in_a_pass =
      reads * static_cast<double>(problem.cell_bytes() + problem.field_bytes()) +
      static_cast<double>(problem.result_bytes);
  return in_a_pass * problem.domain.stages / phase.depth;
}

std::string why_depth(const Job& job, const Placement& placement, const Phase& phase,
                      std::int64_t steps) {
  if (phase.engine == EngineKind::loop) return "The definition takes one cell at a time.";
  if (phase.engine == EngineKind::slabs) {
    return text("The grid does not fit the GPU, so it visits in slabs, for ",
                phase.depth / job.domain.stages, " steps at a time. The traffic is the bus's.");
  }
  if (is_checked(job.options)) return "Only a pass of one step can check each read.";
  if (steps == 1) return "There is one step to take at a time, so there are none to fuse.";
  const auto& tuned = placement.problem().tuned;
  if (tuned && tuned->depth >= phase.depth) return "`tune` found passes of this kind fastest.";
  if (job.options.fused_steps == 1) return "The option fused_steps allows one step a pass.";
  if (placement.problem().most_fused_steps == 0) {
    return "An earlier run found this functor too heavy to gain from fusing.";
  }
  if (phase.depth == 1) return "No fused pass is estimated to be faster than one step a pass.";
  const std::vector<Phase> candidates = placement.candidates();
  return text("Of ", candidates.size(), " kinds of pass",
              job.options.fused_steps > 0 ? " that fused_steps allows" : "",
              ", this is estimated to be the fastest: ", std::fixed, std::setprecision(1),
              candidates.front().cost / phase.cost, " times one step a pass.");
}

}  // namespace

RunPlan explain_device(const Job& job, const Report& chosen) {
  RunPlan plan{.device = chosen.device,
               .engine = chosen.engine,
               .gpu_share = chosen.gpu_share,
               .why = {why_device(job, chosen)}};
  if (!chosen.note.empty() && device_asked(job.options) != Device::automatic) {
    plan.why.push_back("Note that " + chosen.note + '.');
  }
  return plan;
}

void explain_passes(const Job& job, const Placement& placement, std::int64_t steps, RunPlan& plan) {
  const Domain& domain = placement.domain();
  const Phase phase = placement.plan(steps).front();
  Report report;
  describe(report, phase, domain);
  plan.engine = report.engine;
  plan.fused_steps = report.fused_steps;
  plan.threads = report.threads;
  for (int axis = 0; axis < domain.rank; ++axis) {
    plan.tile.push_back(smaller(phase.tile[axis], domain.extent[axis]));
  }
  plan.tiles = Tiles(domain.whole(), phase.tile).count();
  plan.redundant_work = redundant_work(domain, phase);
  plan.bytes_per_cell_step = bytes_per_cell_step(placement.problem(), phase);
  plan.why.push_back(why_depth(job, placement, phase, steps));
}

}  // namespace pskel::detail
