// Functors that only the CPU can run, on several ranks.
#include <limits>
#include <stdexcept>

#include "support/functors.hpp"
#include "support/ranks.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("distributed");

TEST_CASE("a functor that throws in one rank, late in a long run, leaves every share as it was") {
  const auto failing = [](Neighbours<int, 2> u) {
    if (u.step() == 700 && u.x() == 3 && u.y() == 20) throw std::domain_error("a bad cell");
    return u(0, 0) + 1;
  };
  const DistributedArray<int, 2> grid(MPI_COMM_WORLD, 40, 120);
  const RunOptions options{.device = Device::openmp};
  CHECK_REFUSED(std::exception, "a bad cell",
                Stencil(star<2, 1>, edge::periodic, failing).run(grid, 1LL << 50, options));
  CHECK((grid.step() == 0 && max(grid, options) == 0));
}

TEST_CASE("a NaN in one rank is a DivergedError in all") {
  Array<float, 2> whole(30, 30);
  whole(29, 29) = std::numeric_limits<float>::quiet_NaN();
  const auto grid = spread(whole);
  const Stencil heat(star<2, 1>, edge::clamp, [](Neighbours<float, 2> u) { return Diffuse{}(u); });
  CHECK_REFUSED(DivergedError, "at step 2 is",
                heat.run_until(grid, {1e-3, 99, Norm::max, 2}, {.device = Device::openmp}));
  CHECK(grid.step() == 2);
}
