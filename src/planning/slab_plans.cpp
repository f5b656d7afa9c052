// Plans for a grid that does not fit the GPU, and so visits it in slabs.
#include "engines/parts.hpp"
#include "engines/turning_grids.hpp"
#include "planning/gpu_tuning.hpp"
#include "planning/plans.hpp"
#include "planning/tuning.hpp"

namespace pskel::detail {
namespace {

// The slices that so many steps need on the two sides of a slab.
Index halo_slices(const Domain& domain, std::int64_t steps) {
  const int low = 2 * slab_axis(domain);
  return domain.halo_towards(low, steps) + domain.halo_towards(low + 1, steps);
}

Index least_thickness(const Domain& domain) {
  return smaller(1 + halo_slices(domain, 1), domain.extent[slab_axis(domain)]);
}

Index slice_cells(const Domain& domain) {
  return domain.extent.with(slab_axis(domain), 1).volume();
}

// Enough steps that the kernels hide the copies. More would only widen the halo.
std::int64_t steps_a_visit(const Program& program, const SlabLayout& layout, std::int64_t steps,
                           Index most, const Schedule& on_gpu) {
  const Domain& domain = program.domain;
  // The way up is the longer, and the way home overlaps it.
  const double copy_cycles = static_cast<double>(slice_cells(domain) * layout.thickness) *
                             static_cast<double>(program.cells.read()) /
                             gpu_tuning::two_way_bytes_a_cycle;
  const double hiding = copy_cycles / (on_gpu.cost * domain.stages);
  const Index enough = layout.buffers > 1
                           ? static_cast<Index>(smaller(hiding + 1, static_cast<double>(most)))
                           : most;

  // A last visit of a few steps would cost a whole one's copies, so the others share its steps.
  const Index visits = larger(steps / enough, div_up(steps, most));
  const Index even = visits > 1 ? div_up(steps, visits) : larger(steps, enough);

  const Index in_a_pass = larger(on_gpu.levels / domain.stages, 1);
  return align_up(even, in_a_pass) <= most ? align_up(even, in_a_pass)
                                           : larger(align_down(most, in_a_pass), Index{1});
}

}  // namespace

std::size_t least_slab_bytes(const Program& program) {
  const Domain& domain = program.domain;
  return TurningGrids::bytes(program.cells, least_thickness(domain) * slice_cells(domain));
}

SlabLayout slab_layout(const Program& program, std::size_t gpu_bytes) {
  const Domain& domain = program.domain;
  const int axis = slab_axis(domain);
  const auto slices =
      static_cast<Index>(gpu_bytes / TurningGrids::bytes(program.cells, slice_cells(domain)));
  const int buffers = slices >= 2 * tuning::halos_in_a_part * least_thickness(domain) ? 2 : 1;
  return {axis, smaller(slices / buffers, domain.extent[axis]), buffers};
}

Plan plan_slabs(const GpuFacts& gpu, const Program& program, const PlanLimits& limits,
                std::int64_t steps, const SlabLayout& layout) {
  const Domain& domain = program.domain;
  const int axis = layout.axis;
  const bool is_cut = layout.thickness < domain.extent[axis];
  Program slab = program;
  slab.domain = part_of(domain, domain.whole().with(axis, 0, layout.thickness));
  // As far along as any slab starts, since that limits the kernels that may take it.
  if (is_cut) slab.domain.origin = slab.domain.origin.with(axis, domain.grid_extent[axis] - 1);
  const PlanLimits untuned{limits.most_fused_steps, limits.overrides};

  const auto visits_of = [&](std::int64_t count, std::int64_t passes) {
    const Index halos = is_cut ? halo_slices(domain, count) : 0;
    return Schedule{.engine = EngineKind::slabs,
                    .levels = static_cast<int>(count * domain.stages),
                    .passes = passes,
                    .tile = domain.extent.with(axis, layout.thickness - halos),
                    .visit = plan_on(gpu, slab, untuned, count)};
  };
  const Index halo = is_cut ? div_up(halo_slices(domain, 1) * tuning::halos_in_a_part, 2) : 0;
  const Index most = halo == 0
                         ? tuning::most_visit_steps
                         : std::clamp<Index>(layout.thickness / halo, 1, tuning::most_visit_steps);
  const std::int64_t each = steps_a_visit(
      program, layout, steps, most, plan_on(gpu, slab, untuned, smaller(most, steps)).front());
  Plan plan;
  if (steps >= each) plan.push_back(visits_of(each, steps / each));
  if (steps % each > 0) plan.push_back(visits_of(steps % each, 1));
  return plan;
}

}  // namespace pskel::detail
