#include "distributed/machine.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <numeric>

#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/limits.hpp"
#include "runtime/memory_budget.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {

// A process competes only with those whose masks overlap its own.
int fair_threads(std::span<const CoreSet> machine, int process, int own_cores, int quota) {
  int rivals = 0;
  for (const CoreSet& cores : machine) rivals += (cores & machine[process]).any() ? 1 : 0;
  return std::max(std::min(own_cores / rivals, quota / static_cast<int>(machine.size())), 1);
}

void share_machine(Team& team) {
  CoreSet own;
  if (sched_getaffinity(0, sizeof(own), reinterpret_cast<cpu_set_t*>(&own)) != 0)
    throw DeviceError("cannot find out which cores this process may use");
  const std::vector<CoreSet> machine = team.gather_on_machine(own);
  const int process = team.process_on_machine();

  if (environment("OMP_NUM_THREADS").empty()) {
    // OpenMP counts the cores, since under OMP_PROC_BIND it has narrowed this thread's mask.
    const int threads = fair_threads(machine, process, omp_get_num_procs(), machine_limits().cores);
    omp_set_num_threads(std::min(omp_get_max_threads(), threads));
  }
  if (gpus().size() > 1) select_gpu(process % static_cast<int>(gpus().size()));
}

void check_machine_memory(Team& team) {
  const std::vector<std::size_t> untouched = team.gather_on_machine(untouched_bytes());
  check_untouched_fit(std::reduce(untouched.begin(), untouched.end()), team.size_on_machine());
  team.roll_call();  // Or a quick process would write its pages, and a slow one count them twice.
}

}  // namespace pskel::detail
