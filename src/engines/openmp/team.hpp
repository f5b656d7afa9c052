// A team of the CPU's threads.
#pragma once

#include <omp.h>

#include <exception>

#include "engines/denormals.hpp"
#include "pskel/containers/geometry.hpp"

namespace pskel::detail {

// Calls `body` on each of up to so many threads, and throws the first exception that any met.
template <class Body>
void in_team(int threads, bool flushes_denormals, const Body& body) {
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  try {
    const DenormalFlush flush(flushes_denormals);
    body();
  } catch (...) {
#pragma omp critical(pskel_failure)
    if (!failure) failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

// Calls `visit` with this thread's share of the numbers below `count`. A thread gets the same ones
// every time, and so finds their cells in its own cache.
template <class Visit>
void for_own_share(Index count, const Visit& visit) {
  const Index thread = omp_get_thread_num();
  const Index team = omp_get_num_threads();
  for (Index number = count * thread / team; number < count * (thread + 1) / team; ++number) {
    visit(number);
  }
}

}  // namespace pskel::detail
