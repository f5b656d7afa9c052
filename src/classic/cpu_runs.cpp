#include <algorithm>

#include "classic/buffers.hpp"
#include "classic/checks.hpp"
#include "engines/openmp/team.hpp"
#include "planning/choice.hpp"
#include "planning/tuning.hpp"
#include "skeletons/checks.hpp"

namespace pskel::detail::classic {
namespace {

void alternate(const Call& call, const CpuKernel& take_step) {
  with_grids(call, [&](const Pair& grids) {
    for (std::size_t step = 0; step < call.steps; ++step) {
      take_step(step_of(call, grids, step, {{}, call.input.extent}));
    }
  });
}

}  // namespace

int threads_for(std::size_t asked) {
  const auto threads =
      static_cast<int>(std::clamp<Index>(static_cast<Index>(asked), -1, INT32_MAX));
  check_options({.threads = threads});
  return threads_on(Device::openmp, {.threads = threads});
}

// Each thread takes one slab, cut across the slowest axis that has enough cells for all.
void step_on_threads(const CpuKernel& kernel, const Step& step, int threads) {
  if (step.cells.empty()) return;
  const Point size = step.cells.size();
  const int axis = size.z >= threads ? 2 : size.y >= threads ? 1 : 0;
  in_team(threads, false, [&] {
    const auto cut = [&](Index thread) {
      return step.cells.begin[axis] + size[axis] * thread / omp_get_num_threads();
    };
    const int thread = omp_get_thread_num();
    const CheckingScope scope(step.is_checked ? Checking::at_once : Checking::done);
    kernel({step.input, step.output, step.cells.with(axis, cut(thread), cut(thread + 1)),
            step.is_checked});
  });
}

void run_in_order(const Call& call, const CpuKernel& kernel) { alternate(call, kernel); }

void run_on_threads(const Call& call, const CpuKernel& kernel, std::size_t threads) {
  const int team = threads_for(threads);
  // An index that follows from a cell's position is at its extremes near the edges. A few cells are
  // checked there, since a kernel may treat the outermost ones apart.
  constexpr Index checked_rim = tuning::classic_checked_rim;
  const Point rim{checked_rim, call.rank > 1 ? checked_rim : 0, call.rank > 2 ? checked_rim : 0};
  alternate(call, [&](const Step& step) {
    if (step.is_checked) require_separate_grids(step.input, step.output, call.reach);
    const Box inner = step.is_checked ? step.cells.grown(rim * -1) : step.cells;
    const auto take_rim = [&](const Step& slab) {
      for_each_box_around(inner, slab.cells,
                          [&](const Box& box) { kernel({slab.input, slab.output, box, true}); });
    };
    if (step.is_checked) step_on_threads(take_rim, step, team);
    step_on_threads(kernel, {step.input, step.output, inner, false}, team);
  });
}

}  // namespace pskel::detail::classic
