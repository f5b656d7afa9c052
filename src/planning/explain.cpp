#include "planning/explain.hpp"

#include <iomanip>

#include "engines/openmp/leaning.hpp"
#include "engines/openmp/ring.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

std::string why_device(const RunOptions& options, const DeviceChoice& choice) {
  if (options.device != Device::automatic) return "The options name the device.";
  if (device_asked(options) != Device::automatic) return "PSKEL_DEVICE names the device.";
  return choice.device == Device::cuda ? "There is a GPU, and this code was compiled for it."
                                       : "The run is " + choice.note + '.';
}

// With the halo of so many levels. A GPU's tiles take the mask's radius along every axis.
double overlap_of(const Program& program, const Schedule& schedule, int levels) {
  const bool is_on_cpu = schedule.engine == EngineKind::rings;
  return overlap(program.domain, schedule.tile,
                 is_on_cpu ? ring_halo(program, levels) : program.domain.halo(levels));
}

// Each level takes a narrower halo than the one before. But a warp's lanes all work at every level.
double redundant_work(const Program& program, const Schedule& schedule) {
  const int levels = schedule.levels;
  if (schedule.engine == EngineKind::leaning || schedule.is_in_place) return 0;
  if (schedule.engine == EngineKind::strips) return overlap_of(program, schedule, 2 * levels) - 1;
  if (schedule.engine == EngineKind::columns) {
    const VolumeKernel& kernel = program.kernels.gpu.volumes.at(schedule.kernel);
    return static_cast<double>(kernel.columns) / (kernel.tile.x * kernel.tile.y) - 1;
  }
  double work = 0;
  for (int level = 0; level < levels; ++level) work += overlap_of(program, schedule, 2 * level);
  return work / levels - 1;
}

// At one level a pass, tiles find their neighbours' cells in the cache.
double bytes_per_cell_step(const Program& program, const Schedule& schedule) {
  const int levels = schedule.is_in_place ? 1 : schedule.levels;
  if (schedule.engine == EngineKind::leaning) {
    // Unless it works in place, it writes both grids.
    const std::size_t written =
        (program.kernels.is_in_place || levels == 1 ? 1 : 2) * program.cells.result;
    return Lean(program).rereading(program.domain, schedule) *
           static_cast<double>(program.cells.read() + written) * program.domain.stages / levels;
  }
  const double reads = levels > 1 ? overlap_of(program, schedule, 2 * levels) : 1;
  const double in_a_pass =
      reads * static_cast<double>(program.cells.read()) + static_cast<double>(program.cells.result);
  return in_a_pass * program.domain.stages / levels;
}

std::string why_levels(const Planner& planner, const Schedule& schedule, std::int64_t steps) {
  if (schedule.engine == EngineKind::loop) return "The definition takes one cell at a time.";
  if (schedule.engine == EngineKind::slabs) {
    return text("The grid does not fit the GPU, so it visits in slabs, for ",
                schedule.levels / planner.program.domain.stages,
                " steps at a time. The traffic is the bus's.");
  }
  if (planner.is_checked) return "Only a pass of one step can check each read.";
  if (steps == 1) return "There is one step to take at a time, so there are none to fuse.";
  const PlanLimits& limits = planner.limits();
  if (limits.tuned != nullptr && limits.tuned->levels >= schedule.levels) {
    return "`tune` found passes of this kind fastest.";
  }
  const int allowed = planner.options.fused_steps;
  if (allowed == 1) return "The option fused_steps allows one step a pass.";
  if (limits.most_fused_steps == 0) {
    return "An earlier run found this functor too heavy to gain from fusing.";
  }
  if (schedule.levels == 1) return "No fused pass is estimated to be faster than one step a pass.";
  const std::vector<Schedule> candidates = planner.candidates(steps);
  return text("Of ", candidates.size(), " kinds of pass",
              allowed > 0 ? " that fused_steps allows" : "",
              ", this is estimated to be the fastest: ", std::fixed, std::setprecision(1),
              candidates.front().cost / schedule.cost, " times one step a pass.");
}

}  // namespace

const char* name_of(EngineKind engine) {
  constexpr std::array names{"loop",  "rows",   "rings",   "leaning", "direct",
                             "tiles", "strips", "columns", "planes",  "slabs"};
  return names.at(static_cast<std::size_t>(engine));
}

std::string to_string(const Schedule& schedule, const Domain& domain) {
  return text(schedule.levels, domain.stages > 1 ? " stages" : " steps", " a pass on the ",
              name_of(schedule.engine), " engine, in tiles of ",
              to_string(Shape{domain.rank, schedule.tile}),
              schedule.threads > 0 ? text(", on ", schedule.threads, " threads") : "");
}

int fused_steps_of(const Schedule& schedule, const Domain& domain) {
  const int levels = schedule.visit.empty() ? schedule.levels : schedule.visit.front().levels;
  return larger(levels / domain.stages, 1);
}

RunPlan explain_device(const RunOptions& options, const DeviceChoice& choice) {
  RunPlan plan{.device = choice.device,
               .engine = "no",
               .gpu_share = choice.device == Device::cuda ? 1.0 : 0.0,
               .why = {why_device(options, choice)}};
  if (!choice.note.empty() && device_asked(options) != Device::automatic) {
    plan.why.push_back("Note that " + choice.note + '.');
  }
  return plan;
}

void explain_passes(Planner& planner, std::int64_t steps, RunPlan& plan) {
  const Domain& domain = planner.program.domain;
  const Schedule& schedule = planner.plan(steps).front();
  plan.engine = name_of(schedule.engine);
  plan.fused_steps = fused_steps_of(schedule, domain);
  plan.threads = schedule.threads;
  for (int axis = 0; axis < domain.rank; ++axis) {
    plan.tile.push_back(smaller(schedule.tile[axis], domain.extent[axis]));
  }
  plan.tiles = Tiling(domain.whole(), schedule.tile).count();
  plan.redundant_work = redundant_work(planner.program, schedule);
  plan.bytes_per_cell_step = bytes_per_cell_step(planner.program, schedule);
  plan.why.push_back(why_levels(planner, schedule, steps));
}

}  // namespace pskel::detail
