// Args and Array on the host.
#include <thread>

#include "support/harness.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("containers");

TEST_CASE("Args start zeroed, x is contiguous, and copies share their cells") {
  const std::int64_t blocks = detail::live_allocations();
  {
    Args3D<int> kept;
    CHECK((kept.size() == 0 && kept.hostArray == nullptr && kept.clone().size() == 0));
    {
      const Args3D<int> cells(4, 3, 2);
      CHECK(std::vector(cells.hostArray, cells.hostArray + 24) == std::vector<int>(24, 0));
      cells(1, 2, 1) = 5;
      kept = cells;
    }
    CHECK(std::vector{kept.getWidth(), kept.getHeight(), kept.getDepth()} == std::vector{4, 3, 2});
    CHECK(kept.hostArray[1 + 4 * 2 + 12] == 5);
    const Args3D<int> separate = kept.clone();
    kept(1, 2, 1) = 6;
    CHECK(separate(1, 2, 1) == 5);
    CHECK(std::vector{Args<char>(7).width, Args<char>(7).height, Args2D<char>(7, 2).depth} ==
          std::vector{7, 1, 1});
  }
  CHECK(detail::live_allocations() == blocks);
}

TEST_CASE("an Array's copy shares its cells and steps, and a clone has its own") {
  Array<int, 3> grid(4, 3, 2);
  CHECK(cells_of(grid) == std::vector<int>(24, 0));
  CHECK(std::vector{grid.width(), grid.height(), grid.depth()} == std::vector{4, 3, 2});
  Array<int, 3> handle = grid;
  handle(1, 2, 1) = 5;
  handle.set_step(9);
  const Array<int, 3> clone = grid.clone();
  CHECK(grid.span()[1 + 4 * 2 + 12] == 5);
  grid.fill(2);
  CHECK((handle.get(3, 2, 1) == 2 && handle.step() == 0));
  CHECK((clone.get(1, 2, 1) == 5 && clone.step() == 9));
  CHECK_REFUSED(ShapeError, "(4, 0, 0) is outside a container of 4 x 3 x 2", grid.get(4));

  Array<int, 2> none;
  none.fill(1);
  CHECK((none.empty() && none.begin() == none.end() && none.clone().empty()));
}

TEST_CASE("wrap uses the caller's memory, and checks its size") {
  std::vector cells{1, 2, 3, 4, 5, 6};
  CHECK(Array<int, 2>::wrap(cells, 3, 2).data() == cells.data());
  CHECK(Array<int, 1>::wrap(std::span(cells).subspan(4), 2).get(1) == 6);
  Array<int, 2>::wrap(cells.data(), 2, 2).fill(0);
  CHECK(cells == std::vector{0, 0, 0, 0, 5, 6});
  CHECK_REFUSED(ShapeError, "cannot wrap 6 cells as a grid of 2 x 2",
                Array<int, 2>::wrap(cells, 2, 2));
  CHECK_REFUSED(Error, "null pointer", Array<int, 1>::wrap(nullptr, 2));
}

TEST_CASE("impossible sizes throw before any memory is taken") {
  constexpr int most = INT32_MAX;
  const CapturedLog log(LogLevel::debug);
  CHECK_REFUSED(ShapeError, "-1", return Array<int, 2>(-1, -1));
  CHECK_REFUSED(ShapeError, "-7", return Args<int>(-7));
  CHECK_REFUSED(ShapeError, "4294967297", return Array<char, 1>((1LL << 32) + 1));
  CHECK_REFUSED(ShapeError, "64 bits", return Array<char, 3>(most, most, most));
  CHECK_REFUSED(ShapeError, "more than can be addressed", return Args2D<double>(most, most));
  CHECK_REFUSED(MemoryError, "this machine has", return Array<char, 2>(most, 1 << 20));
  CHECK(log.text().empty());
  CHECK(Array<char, 3>(most, most, 0).empty());
}

TEST_CASE("threads fill different cells at once, wherever the grid was") {
  Array<int, 2> grid(1000, 8);
  grid.fill(1);
  if (device() == Device::cuda) grid.device_data();
  {
    std::vector<std::jthread> threads;
    threads.reserve(grid.height());
    for (int y = 0; y < grid.height(); ++y) {
      threads.emplace_back([&grid, y] {
        for (int x = 0; x < grid.width(); ++x) grid(x, y) += 2;
      });
    }
  }
  CHECK(cells_of(grid) == std::vector<int>(8000, 3));
}
