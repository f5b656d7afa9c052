#include "classic/cpu_runs.hpp"

#include <algorithm>

#include "classic/buffers.hpp"
#include "engines/openmp/team.hpp"
#include "pskel/runtime/device.hpp"
#include "skeletons/admission.hpp"

namespace pskel::detail::classic {
namespace {

void alternate(const Job& job, const CpuKernel& take_step) {
  with_grids(job, [&](const Pair& grids) {
    for (std::size_t step = 0; step < job.steps; ++step) {
      take_step({grids[step % 2], grids[1 - step % 2], computed_cells(job)});
    }
  });
}

}  // namespace

int threads_for(std::size_t asked) {
  const auto threads =
      static_cast<int>(std::clamp<Index>(static_cast<Index>(asked), -1, INT32_MAX));
  check_options({.threads = threads});
  return threads > 0 ? threads : cpu_info().threads;
}

// Each thread takes one slab, cut across the slowest axis that has enough cells for all.
void step_on_threads(const CpuKernel& kernel, const Step& step, int threads) {
  const Point size = step.cells.size();
  const int axis = size.z >= threads ? 2 : size.y >= threads ? 1 : 0;
  in_team(threads, false, [&] {
    const auto cut = [&](Index thread) {
      return step.cells.begin[axis] + size[axis] * thread / omp_get_num_threads();
    };
    const int thread = omp_get_thread_num();
    kernel({step.input, step.output, step.cells.with(axis, cut(thread), cut(thread + 1))});
  });
}

void run_in_order(const Job& job, const CpuKernel& kernel) { alternate(job, kernel); }

void run_on_threads(const Job& job, const CpuKernel& kernel, std::size_t threads) {
  alternate(job, [&, team = threads_for(threads)](const Step& step) {
    step_on_threads(kernel, step, team);
  });
}

}  // namespace pskel::detail::classic
