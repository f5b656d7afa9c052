// Processes that share a machine's cores and memory.
#include "distributed/machine.hpp"

#include "runtime/mock_machine.hpp"
#include "support/ranks.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("distributed");

TEST_CASE("processes share the cores of their affinity masks, and a quota") {
  const detail::CoreSet low(0xffff);
  const detail::CoreSet high = low << 64;
  const std::array unbound{low, low, low, low};
  CHECK(detail::fair_threads(unbound, 3, 16, INT_MAX) == 4);
  CHECK(detail::fair_threads(unbound, 3, 16, 8) == 2);
  CHECK(detail::fair_threads(unbound, 3, 16, 2) == 1);
  const std::array on_sockets{low, high, low};
  CHECK(detail::fair_threads(on_sockets, 0, 16, INT_MAX) == 8);
  CHECK(detail::fair_threads(on_sockets, 1, 16, INT_MAX) == 16);
}

TEST_CASE("shares that fit a job's memory one by one, but not together, are refused" *
          doctest::test_suite("several processes")) {
  const MockMachine machine;
  machine.limit_job(100 * mebibyte);
  CHECK_REFUSED(MemoryError, "processes: this machine has 104857600",
                DistributedArray<char, 2>(MPI_COMM_WORLD, 1024, 120 * 1024));

  // A run needs the room three times.
  const DistributedArray<char, 2> grid(MPI_COMM_WORLD, 1024, 40 * 1024);
  const Stencil keep(star<2, 1>, edge::clamp, [](Neighbours<char, 2> u) { return u(0, 0); });
  CHECK_REFUSED(MemoryError, "processes: this machine has 104857600",
                keep.run(grid, 1, {.device = Device::openmp}));
}
