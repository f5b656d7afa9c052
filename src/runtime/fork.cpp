#include "runtime/fork.hpp"

#include <omp.h>
#include <pthread.h>

namespace pskel::detail {
namespace {

int forks_so_far = 0;

// GCC's OpenMP keeps its threads between parallel regions, and a child would wait for them for
// ever. So they are dismissed first, and each process starts new ones when it needs them.
void before_fork() { omp_pause_resource_all(omp_pause_soft); }

void in_forked_child() { ++forks_so_far; }

[[maybe_unused]] const int fork_is_watched = pthread_atfork(before_fork, nullptr, in_forked_child);

}  // namespace

int fork_generation() noexcept { return forks_so_far; }

}  // namespace pskel::detail
