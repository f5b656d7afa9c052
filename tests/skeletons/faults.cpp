// Reads outside a mask and indices outside a container throw, under default options.
#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

using detail::EngineKind;
using Cells = Neighbours<int, 2>;

// Far from the corners, and at a late step, so that only the loop over the cells can find it.
PSKEL_FN inline bool is_hidden(Cells u) { return u.x() == 150 && u.y() == 40 && u.step() == 9; }

struct ReadCorner {
  PSKEL_FN int operator()(Cells u) const { return is_hidden(u) ? u(1, 1) : u(0, 1); }
};

struct ReadMember {
  int dx;
  int dy;

  PSKEL_FN int operator()(Cells u, Cells field) const {
    return u(0, 0) + (is_hidden(u) ? field(dx, dy) : 0);
  }
};

struct ReadBesideMask {
  int dx;

  PSKEL_FN int operator()(Cells u, const Mask<int, 2>& mask) const {
    return u(mask.offset(0)) + u(dx, 0) + mask.weight(dx == 0 ? 2 : 1);
  }
};

enum class By { step, column, step_at_source, window, data, marked_column };

struct ReadTable {
  By by;
  Args<int> table;

  PSKEL_FN int operator()(Cells u) const {
    const int centre = u(0, 0);
    if (by == By::step) return centre + 1 + table(u.step());
    if (by == By::column) return centre + 1 + table(u.x());
    if (by == By::window) return centre + 1 + (u.step() <= 100 ? table(u.step()) : 0);
    if (by == By::data) return centre + table(centre);
    if (by == By::marked_column) return centre + (centre == 1 ? table(u.x() - 130) : 0);
    return centre + 1 + (u.x() == 150 && u.y() == 40 ? table(u.step()) : 0);
  }
};

// The index is the cell's age, which is 0 at every step, though not with the first step's cells.
struct ByAge {
  Args<int> table;

  PSKEL_FN int operator()(Cells u) const { return u(0, 0) + 1 + table(u.step() - u(0, 0)); }
};

struct Enlarge {
  View<int, 2> coarse;

  PSKEL_FN int operator()(int x, int y) const { return 1 + coarse(x / 2, y / 2); }
  PSKEL_FN int operator()(int cell) const { return coarse(cell, 0); }
};

template <class AnyStencil, class Check>
void on_each_engine(AnyStencil stencil, const Check& check) {
  const std::vector engines =
      device() == Device::cuda
          ? std::vector{EngineKind::direct, EngineKind::tiles, EngineKind::strips}
          : std::vector{EngineKind::rows, EngineKind::rings};
  for (const EngineKind engine : engines) {
    CAPTURE(engine);
    detail::Access::overrides(stencil).engine = engine;
    Array<int, 2> grid(301, 77);
    check(stencil, grid);
  }
}

auto read_table(By by) { return Stencil(star<2, 1>, edge::clamp, ReadTable{by, Args<int>(100)}); }

}  // namespace

TEST_SUITE_BEGIN("faults");

TEST_CASE("an index outside a container throws on the host") {
  Array<int, 2> grid(100, 50);
  CHECK_REFUSED(ShapeError, "the index (100, 3) is outside a container of 100 x 50 cells",
                grid(100, 3) = 9);
  CHECK(grid(0, 4) == 0);
  CHECK_REFUSED(ShapeError, "(-1, 0)", grid.view()(-1, 0));
  CHECK_REFUSED(ShapeError, "(0, 0, -1)", Args3D<int>(2, 2, 2)(0, 0, -1) = 1);
  CHECK_REFUSED(ShapeError, "(4294967296)", Args<int>(2)(std::int64_t{1} << 32) = 1);
  CHECK_REFUSED(ShapeError, "(0)", Args<int>()(0) = 1);
  CHECK_REFUSED(ShapeError, "(1) is outside a container of 1",
                Mask<int, 1>().add({0}, 1).weight(1));
}

TEST_CASE("a read outside the mask names the offset, the cell and the mask") {
  on_each_engine(Stencil(star<2, 1>, edge::clamp, ReadCorner{}), [](auto& stencil, auto& grid) {
    CHECK_REFUSED(ShapeError,
                  "the offset (1, 1) at the cell (150, 40), outside its mask star<2, 1>",
                  stencil.run(grid, 32, on_device()));
  });
  on_each_engine(Stencil(star<2, 1>, edge::periodic, ReadMember{}, Array<int, 2>(301, 77)),
                 [](auto& stencil, auto& grid) {
                   stencil.functor() = {2, 0};
                   CHECK_REFUSED(ShapeError, "(2, 0)", stencil.run(grid, 32, on_device()));
                   stencil.functor() = {0, -2'000'000'000};
                   CHECK_REFUSED(ShapeError, "(0, -2000000000)",
                                 stencil.run(grid, 32, on_device()));
                   stencil.functor() = {0, -1};
                   CHECK(stencil.run(grid, 32, on_device()).steps == 32);
                 });
}

TEST_CASE("so does a read outside a run-time Mask") {
  Mask<int, 2> mask;
  mask.add({2, 0}, 1).add({0, 1}, 1);
  const Array<int, 2> grid(301, 77);
  const auto run = [&](int dx) {
    Stencil(mask, edge::clamp, ReadBesideMask{dx}).run(grid, 3, on_device());
  };
  CHECK_REFUSED(ShapeError, "(3, 0) at the cell (0, 0), outside its Mask of 2 offsets", run(3));
  CHECK_REFUSED(ShapeError, "the offset (1, 0)", run(1));
  CHECK_REFUSED(ShapeError, "the index (2) is outside a container of 2", run(0));
  run(2);
  CHECK(grid(5, 5) == 7);
}

TEST_CASE("a table that is too short for the run or the grid is refused before a cell changes") {
  for (const By by : {By::step, By::column, By::step_at_source}) {
    CAPTURE(by);
    on_each_engine(read_table(by), [](auto& stencil, auto& grid) {
      CHECK_REFUSED(ShapeError, "is outside a container of 100 cells",
                    stencil.run(grid, 600, on_device()));
      CHECK(grid.step() == 0);
      CHECK(cells_of(grid) == std::vector<int>(grid.size(), 0));
    });
  }
  on_each_engine(read_table(By::step), [](auto& stencil, auto& grid) {
    stencil.run(grid, 100, on_device());
    CHECK(grid(300, 76) == 100);
  });
}

TEST_CASE("a bad index that no rehearsal foresees throws too") {
  on_each_engine(read_table(By::window), [](auto& stencil, auto& grid) {
    CHECK_REFUSED(ShapeError, "the index (100)", stencil.run(grid, 200, on_device()));
  });
  on_each_engine(read_table(By::data), [](auto& stencil, auto& grid) {
    grid(150, 40) = 1'000'000'000;
    CHECK_REFUSED(ShapeError, "the index (1000000000)", stencil.run(grid, 32, on_device()));
    CHECK_REFUSED(ShapeError, "the index (-1)", grid.fill(-1);
                  stencil.run(grid, 1, {.device = device(), .checked = true}));
  });
}

TEST_CASE("an index that is bad only for cells out of their place or step is no fault") {
  on_each_engine(Stencil(star<2, 1>, edge::clamp, ByAge{Args<int>(1)}),
                 [](auto& stencil, auto& grid) {
                   stencil.run(grid, 40, on_device());
                   CHECK(cells_of(grid) == std::vector<int>(grid.size(), 40));
                 });
  on_each_engine(read_table(By::marked_column), [](auto& stencil, auto& grid) {
    for (int x = 130; x < 230; ++x) {
      for (int y = 0; y < 77; ++y) grid(x, y) = 1;
    }
    const std::vector<int> before = cells_of(grid);
    stencil.run(grid, 40, on_device());
    CHECK(cells_of(grid) == before);
  });
}

TEST_CASE("maps and reductions check their indices") {
  const Enlarge enlarge{Array<int, 2>(50, 20).view()};
  Array<int, 2> fine(101, 40);
  CHECK_REFUSED(ShapeError, "the index (50, 19) is outside a container of 50 x 20 cells",
                generate(fine, enlarge, on_device()));
  CHECK(cells_of(fine) == std::vector<int>(fine.size(), 0));
  fine(33, 22) = 50;
  CHECK_REFUSED(ShapeError, "(50, 0)",
                pskel::transform_reduce(fine, 0, std::plus(), enlarge, on_device()));
  CHECK_REFUSED(ShapeError, "(50, 0)", pskel::transform(fine, fine, enlarge, on_device()));
}

TEST_CASE("a run in slabs, or on both devices, checks too") {
  if (device() != Device::cuda) return;
  for (const RunOptions& options : {RunOptions{.device = Device::cuda, .device_memory = 100'000},
                                    RunOptions{.device = Device::hybrid, .gpu_share = 0.7}}) {
    const Array<int, 2> grid(301, 77);
    CHECK_REFUSED(ShapeError, "container of 100", read_table(By::step).run(grid, 600, options));
    CHECK(cells_of(grid) == std::vector<int>(grid.size(), 0));
    CHECK_REFUSED(ShapeError, "the offset (1, 1)",
                  Stencil(star<2, 1>, edge::clamp, ReadCorner{}).run(grid, 32, options));
  }
}
