#include "distributed/machine.hpp"

#include <charconv>

#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// 0 if the variable is not set.
int count_in_variable(const char* name) {
  const std::string digits(environment(name));
  int count = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), count);
  return count;
}

bool launcher_speaks_mpi() {
  return !environment("OMPI_COMM_WORLD_SIZE").empty() || !environment("PMIX_RANK").empty() ||
         !environment("PMI_RANK").empty();
}

// A batch script has SLURM_NTASKS too, but only srun sets this count. With --pty it gives one task
// a terminal, where the user starts single programs.
int srun_tasks() {
  return environment("SLURM_PTY_PORT").empty() ? count_in_variable("SLURM_STEP_NUM_TASKS") : 0;
}

// An mpirun within a Slurm job has the last word.
int processes_launched() {
  for (const char* const name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const int count = count_in_variable(name); count > 0) return count;
  }
  return srun_tasks();
}

}  // namespace

bool has_launcher() { return launcher_speaks_mpi() || srun_tasks() > 1; }

void check_launcher_starts_mpi() {
  if (launcher_speaks_mpi() || srun_tasks() <= 1) return;
  throw Error(text("srun started ", srun_tasks(),
                   " tasks without MPI, so each would do all the work: launch with srun "
                   "--mpi=pmix (srun --mpi=list gives the choices) or with mpirun; for separate "
                   "runs, start each with srun -n 1"));
}

void check_processes_are_joined(int world_size) {
  if (world_size > 1 || processes_launched() <= 1) return;
  throw Error(text(processes_launched(),
                   " processes were launched, but MPI sees only 1, so each would do all the work: "
                   "launch with the mpirun of the MPI that this program was built with, or with "
                   "another srun --mpi= (srun --mpi=list gives the choices)"));
}

}  // namespace pskel::detail
