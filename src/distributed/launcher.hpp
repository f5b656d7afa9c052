// What mpirun, srun and their like tell a process, through its environment.
#pragma once

namespace pskel::detail {

bool has_launcher();

// Both throw if each of several processes would do all the work alone, and write the same files.
// The first comes before MPI starts, since MPI may end the program instead.
void check_launcher_starts_mpi();
void check_processes_are_joined(int world_size);

}  // namespace pskel::detail
