// Built with PSKEL_CHECK_INDICES.
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

// With cells from 1 to 9, every index is legal. With padding or a made-up position, one is not.
struct LookUp {
  Args<int> by_column;
  Args<int> by_row;
  Args<int> by_value;

  PSKEL_FN int operator()(Neighbours<int, 2> u) const {
    return 1 + (by_column(u.x()) + by_row(u.y()) + by_value(u(0, 0) - 1) + by_value(u(-1, 0) - 1) +
                by_value(u(1, 0) - 1) + by_value(u(0, -1) - 1) + by_value(u(0, 1) - 1) + u(0, 0)) %
                   9;
  }
};

}  // namespace

TEST_SUITE_BEGIN("check indices");

TEST_CASE("an index outside a container throws on the host") {
  Array<int, 2> grid(4, 3);
  CHECK_REFUSED(ShapeError, "the index (4, 0) is outside a container of 4 x 3 cells",
                grid(4, 0) = 1);
  CHECK_REFUSED(ShapeError, "(0, 0, -1)", Args3D<int>(2, 2, 2)(0, 0, -1) = 1);
  CHECK_REFUSED(ShapeError, "(0)", Args<int>()(0) = 1);
}

TEST_CASE("a functor is never called on padding, and a bad index in one is reported") {
  using detail::EngineKind;
  Stencil look_up(star<2, 1>, edge::reflect, LookUp{Args<int>(301), Args<int>(77), Args<int>(9)});
  const std::vector engines =
      device() == Device::cuda
          ? std::vector{EngineKind::direct, EngineKind::tiles, EngineKind::strips}
          : std::vector{EngineKind::rows, EngineKind::rings};
  for (const EngineKind engine : engines) {
    detail::Access::overrides(look_up).engine = engine;
    Array<int, 2> grid(301, 77);
    grid.fill(1);
    look_up.run(grid, 23, on_device());
    CHECK(cells_of(grid) == std::vector<int>(grid.size(), 1 + 23 % 9));

    grid(150, 40) = 12;
    CHECK_REFUSED(ShapeError, "the index (11) is outside a container of 9 cells",
                  look_up.run(grid, 23, on_device()));
  }
}
