// Built with -O0.
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("unoptimised");

TEST_CASE("the Report says that the code was not optimised, and the checks still work") {
  const Args<int> table(3);
  const Stencil stencil(star<1, 1>, edge::clamp,
                        [table](Neighbours<int, 1> u) { return u(1) + table(u(0)); });
  Array<int, 1> line(100);
  CHECK(holds(stencil.run(line, 2, on_device()).note, "without optimisation"));
  CHECK(holds(generate(line, [](int x) { return x / 50; }, on_device()).note, "add -O2"));
  line(40) = 3;
  CHECK_REFUSED(ShapeError, "the index (3)", stencil.run(line, 1, on_device()));
}
