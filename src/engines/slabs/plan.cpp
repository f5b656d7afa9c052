#include "engines/slabs/plan.hpp"

#include "engines/cuda/tuning.hpp"
#include "engines/parts.hpp"
#include "pskel/runtime/launch.hpp"

namespace pskel::detail {
namespace {

Index reach_of_a_step(const Domain& domain) {
  return domain.reach[slab_axis(domain)] * domain.stages;
}

Index least_thickness(const Domain& domain) {
  return smaller(1 + 2 * reach_of_a_step(domain), domain.extent[slab_axis(domain)]);
}

// Enough steps that the kernels hide the copies. More would only deepen the halo.
std::int64_t steps_a_visit(const Problem& problem, const GpuFacts& gpu, const SlabLayout& layout) {
  const Domain& domain = problem.domain;
  const Index reach = layout.thickness < domain.extent[layout.axis] ? reach_of_a_step(domain) : 0;
  constexpr Index most_steps = 4096;

  // With a halo of a quarter on each side, a visit gets the most done.
  const Index most = smaller(
      reach == 0 ? most_steps : larger<Index>(layout.thickness / (4 * reach), 1), most_steps);
  const auto depth = static_cast<int>(smaller(most, problem.steps) * domain.stages);
  const Phase inner = plan_visit(problem, gpu, layout, depth).front();
  // The way up is the longer, and the way home overlaps it.
  const std::size_t bytes_up = problem.cell_bytes() + problem.field_bytes();
  const double copy_cycles =
      static_cast<double>(domain.extent.with(layout.axis, layout.thickness).volume()) *
      static_cast<double>(bytes_up) / gpu_tuning::two_way_bytes_a_cycle;
  const double hiding = copy_cycles / (inner.cost * domain.stages);
  const Index enough =
      layout.lanes > 1 ? static_cast<Index>(smaller(hiding + 1, static_cast<double>(most))) : most;

  // A last visit of a few steps would cost a whole one's copies, so the others share its steps.
  const Index visits = larger(problem.steps / enough, div_up(problem.steps, most));
  const Index steps = visits > 1 ? div_up(problem.steps, visits) : larger(problem.steps, enough);

  const Index in_a_pass = larger(inner.depth / domain.stages, 1);
  return align_up(steps, in_a_pass) <= most ? align_up(steps, in_a_pass)
                                            : larger(align_down(most, in_a_pass), Index{1});
}

}  // namespace

std::size_t lane_bytes_a_slice(const Problem& problem) {
  const Domain& domain = problem.domain;
  return domain.extent.with(slab_axis(domain), 1).volume() * problem.bytes_in_turns();
}

std::size_t least_slab_bytes(const Problem& problem) {
  return least_thickness(problem.domain) * lane_bytes_a_slice(problem);
}

SlabLayout slab_layout(const Problem& problem, std::size_t gpu_bytes) {
  const int axis = slab_axis(problem.domain);
  const auto slices = static_cast<Index>(gpu_bytes / lane_bytes_a_slice(problem));
  // While one lane works, the other sends its slab home and fetches the next, both at once.
  const int lanes = slices >= 8 * least_thickness(problem.domain) ? 2 : 1;
  return {axis, smaller(slices / lanes, problem.domain.extent[axis]), lanes};
}

Plan plan_visit(const Problem& problem, const GpuFacts& gpu, const SlabLayout& layout, int depth) {
  const Domain& domain = problem.domain;
  Problem slab = problem;
  slab.steps = depth / domain.stages;
  slab.tuned.reset();
  slab.domain = part_of(domain, domain.whole().with(layout.axis, 0, layout.thickness));
  if (layout.thickness < domain.extent[layout.axis]) {
    // As far along as any slab starts, since that limits the kernels that may take it.
    slab.domain.origin = slab.domain.origin.with(layout.axis, domain.grid_extent[layout.axis] - 1);
  }
  return plan_cuda(slab, gpu);
}

Plan plan_slabs(const Problem& problem, const GpuFacts& gpu, const SlabLayout& layout) {
  const Domain& domain = problem.domain;
  const auto visits_of = [&](std::int64_t steps, std::int64_t visits) {
    const auto depth = static_cast<int>(steps * domain.stages);
    const Phase inner = plan_visit(problem, gpu, layout, depth).front();
    const Index halos =
        layout.thickness < domain.extent[layout.axis] ? 2 * steps * reach_of_a_step(domain) : 0;
    return Phase{.engine = EngineKind::slabs,
                 .depth = depth,
                 .passes = visits,
                 .tile = domain.extent.with(layout.axis, layout.thickness - halos),
                 .inner_depth = inner.depth};
  };
  const std::int64_t steps = steps_a_visit(problem, gpu, layout);
  Plan plan;
  if (problem.steps >= steps) plan.push_back(visits_of(steps, problem.steps / steps));
  if (problem.steps % steps > 0) plan.push_back(visits_of(problem.steps % steps, 1));
  return plan;
}

}  // namespace pskel::detail
