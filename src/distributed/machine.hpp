// How the processes were launched, and how those on one machine share its cores, GPUs and memory.
#pragma once

#include <bitset>
#include <span>

#include "distributed/team.hpp"

namespace pskel::detail {

// The cores that a process may run on: its affinity mask. Linux has at most this many.
using CoreSet = std::bitset<8192>;

// One process's part of its `own_cores`, and of a quota that all on the machine have together.
int fair_threads(std::span<const CoreSet> machine, int process, int own_cores, int quota);

// Chooses this process's GPU and its default count of threads.
void share_machine(Team& team);

// Throws in all, unless what a machine's processes have allocated fits there together.
void check_machine_memory(Team& team);

bool has_launcher();

// Both throw if each of several processes would do all the work alone, and write the same files.
// The first comes before MPI starts, since MPI may end the program instead.
void check_launcher_starts_mpi();
void check_processes_are_joined(int world_size);

}  // namespace pskel::detail
