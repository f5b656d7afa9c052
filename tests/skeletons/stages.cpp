// Stages: what their promises save, what a false one does, and what users see of a grid
// whose rows are split.
#include <algorithm>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace test;
using namespace pskel;

namespace {

// It has padding after `kind`.
struct Flow {
  double height;
  float speed;
  std::uint8_t kind;

  bool operator==(const Flow&) const = default;
};

struct Push {
  PSKEL_FN Flow operator()(Neighbours<Flow, 3> u) const {
    Flow cell = u(0, 0, 0);
    cell.speed += static_cast<float>(u(1, 0, 0).height - u(0, 0, 1).height) / 4;
    return cell;
  }
};

struct Raise {
  PSKEL_FN Flow operator()(Neighbours<Flow, 3> u) const {
    Flow cell = u(0, 0, 0);
    cell.height += static_cast<double>(u(0, -1, 0).speed - u(0, 0, -1).speed) / 4;
    return cell;
  }
};

struct HeightOf {
  PSKEL_FN double operator()(Flow cell) const { return cell.height; }
};

struct Higher {
  PSKEL_FN double operator()(double a, double b) const { return a < b ? b : a; }
};

// A GPU then splits and shifts even these small grids.
template <class AnyStencil>
AnyStencil as_if_large(AnyStencil stencil) {
  detail::Access::overrides(stencil).is_large = true;
  return stencil;
}

auto declared() {
  return as_if_large(
      Stencil(star<3, 1>, edge::periodic,
              chain(stage(star_reach<0, 1, 0, 1, 0, 1>, Push{}, in_place<&Flow::speed>),
                    stage(star_reach<-1, 0, -1, 0, -1, 0>, Raise{}, in_place<&Flow::height>))));
}

Array<Flow, 3> some_flow(int width = 37, int height = 9, int depth = 50) {
  Array<Flow, 3> grid(width, height, depth);
  int count = 0;
  for (Flow& cell : grid) {
    ++count;
    cell = {count % 17 * 1.0, count % 5 * 1.0F, static_cast<std::uint8_t>(count)};
  }
  return grid;
}

// Plain loops. Each product is exact, so it does not matter whether they are fused into sums.
std::vector<Flow> by_hand(const Array<Flow, 3>& start, int steps) {
  std::vector<Flow> cells = cells_of(start);
  const int width = start.width();
  const int height = start.height();
  const int depth = start.depth();
  const auto at = [&](int x, int y, int z) -> Flow& {
    return cells[x % width + width * ((y + height) % height + height * ((z + depth) % depth))];
  };
  for (int level = 0; level < 2 * steps; ++level) {
    for (int index = 0; index < std::ssize(cells); ++index) {
      const int x = index % width;
      const int y = index / width % height;
      const int z = index / width / height;
      if (level % 2 == 0) {
        at(x, y, z).speed +=
            static_cast<float>(at(x + 1, y, z).height - at(x, y, z + 1).height) / 4;
      } else {
        at(x, y, z).height +=
            static_cast<double>(at(x, y - 1, z).speed - at(x, y, z - 1).speed) / 4;
      }
    }
  }
  return cells;
}

struct Wave {
  std::int16_t now;
  std::int16_t before;
  int medium;
};

enum class Lie { changes_medium, reads_before, forgets_before };

// It lies at one cell, and at one step, so that no sample would find it out.
struct Liar {
  Lie lie;

  template <int Rank>
  PSKEL_FN Wave operator()(Neighbours<Wave, Rank> u) const {
    const Wave centre = read_at(u, 0);
    Wave cell{static_cast<std::int16_t>(read_at(u, 1).now - centre.before), centre.now,
              centre.medium};
    if (u.x() != 77 || u.y() != 21 || u.z() != u.depth() / 2 || u.step() != 4) return cell;
    if (lie == Lie::changes_medium) ++cell.medium;
    if (lie == Lie::reads_before) cell.now = read_at(u, 0, 1).before;
    if (lie == Lie::forgets_before) ++cell.before;
    return cell;
  }
};

template <int Radius, int Rank>
void check_lies(const Array<Wave, Rank>& start, const std::string& place) {
  const auto run = [&](Lie lie) {
    Array<Wave, Rank> grid = start.clone();
    std::int16_t count = 0;
    for (Wave& cell : grid) {
      count = static_cast<std::int16_t>(count % 1000 + 1);
      cell = {count, static_cast<std::int16_t>(-3 * count), 1};
    }
    as_if_large(Stencil(star<Rank, Radius>, edge::clamp,
                        stage(star<Rank, Radius>, Liar{lie}, leapfrog<&Wave::now, &Wave::before>)))
        .run(grid, 9, on_device());
  };
  CHECK_REFUSED(ShapeError, (place + ": it changed the member at byte 4").c_str(),
                run(Lie::changes_medium));
  CHECK_REFUSED(ShapeError, (place + ": it used a neighbour's member").c_str(),
                run(Lie::reads_before));
  CHECK_REFUSED(ShapeError, "at byte 2, is not the centre's `now`", run(Lie::forgets_before));
}

struct Smear {
  PSKEL_FN Flow operator()(Neighbours<Flow, 3> u) const {
    return {u(-1, 0, 0).height, u(0, 0, 0).speed, u(0, 0, 0).kind};
  }
};

}  // namespace

TEST_SUITE_BEGIN("stages");

TEST_CASE("a cell's words are its numbers, through arrays and structs, and without padding") {
  struct Nested {
    std::uint8_t flag;
    Flow flows[2];
  };
  const auto sizes = [](const detail::Words& words) {
    std::vector<int> all(words.count);
    std::transform(words.list, words.list + words.count, all.begin(),
                   [](detail::Word word) { return word.bytes; });
    return all;
  };
  struct Large {
    float numbers[65];
  };
  CHECK(sizes(detail::words_in<Flow>) == std::vector{8, 4, 1});
  CHECK(sizes(detail::words_in<Nested>) == std::vector{1, 8, 4, 1, 8, 4, 1});
  CHECK(detail::words_in<Large>.count == 0);
}

TEST_CASE("true promises change no cell, however the grid is looked at") {
  const Array<Flow, 3> grid = some_flow();
  const std::vector<Flow> expected = by_hand(grid, 9);
  const auto advance = [&] {
    const Array<Flow, 3> copy = grid.clone();
    declared().run(copy, 9, on_device());
    return copy;
  };
  CHECK((cells_of(advance()) == expected));
  CHECK((cells_of(advance().clone()) == expected));
  CHECK((advance().get(36, 8, 49) == expected.back()));

  const Array<double, 3> heights(37, 9, 50);
  transform(advance(), heights, HeightOf{}, on_device());
  CHECK(std::ranges::equal(cells_of(heights), expected, {}, {}, &Flow::height));

  const ScratchFolder folder;
  save_checkpoint("flow", advance());
  CHECK((cells_of(load_checkpoint<Flow, 3>("flow")) == expected));
}

TEST_CASE("the caller's own memory holds structs, after a run and while an observer looks") {
  std::vector<Flow> cells = cells_of(some_flow());
  const Array<Flow, 3> grid = Array<Flow, 3>::wrap(cells, 37, 9, 50);
  declared().run(grid, 3, on_device());
  CHECK((cells == by_hand(some_flow(), 3)));

  int looks = 0;
  RunOptions options = on_device();
  options.every = 2;
  options.observer = [&](std::int64_t step) {
    ++looks;
    CHECK((cells_of(grid) == by_hand(some_flow(), static_cast<int>(step))));
    return true;
  };
  declared().run(grid, 4, options);
  CHECK((cells == by_hand(some_flow(), 7)));
  CHECK(looks == 2);
}

TEST_CASE("tune leaves the cells of a run in place as they were") {
  const Array<Flow, 3> grid = some_flow();
  auto stencil = declared();
  stencil.run(grid, 2, on_device());
  stencil.tune(grid, on_device(), 4);
  stencil.run(grid, 4, on_device());
  CHECK((cells_of(grid) == by_hand(some_flow(), 6)));
}

TEST_CASE("a loop of one step and a reduction changes the layout once") {
  const Array<Flow, 3> grid = some_flow();
  const CapturedLog log(LogLevel::debug);
  double highest = 0;
  for (int step = 0; step < 5; ++step) {
    declared().run(grid, 1, on_device());
    highest = transform_reduce(grid, 0.0, Higher{}, HeightOf{}, on_device());
  }
  CHECK(count_of(log.text(), "splitting the rows") == (device() == Device::sequential ? 0 : 1));
  CHECK(count_of(log.text(), "joining the rows") == 0);
  CHECK(highest == std::ranges::max(by_hand(some_flow(), 5), {}, &Flow::height).height);
}

TEST_CASE("stages in place take no second grid") {
  const Array<Flow, 3> grid = some_flow(100, 100, 100);
  const CapturedLog log(LogLevel::debug);
  declared().run(grid, 6, on_device());
  CHECK(count_of(log.text(), "allocated 16000000 ") == (device() == Device::sequential ? 1 : 0));
}

TEST_CASE("a false promise throws, and says which") {
  check_lies<1>(Array<Wave, 2>(150, 40), "(77, 21)");
  check_lies<3>(Array<Wave, 3>(90, 25, 7), "(77, 21, 3)");
}

TEST_CASE("a later stage that lies, or one that leaves its mask, is named") {
  const auto stages = chain(stage(star<3, 1>, Push{}, in_place<&Flow::speed>),
                            stage(star<3, 1>, Smear{}, in_place<&Flow::height>));
  CHECK_REFUSED(
      ShapeError, "stage 1 broke its promise",
      as_if_large(Stencil(star<3, 1>, edge::clamp, stages)).run(some_flow(), 3, on_device()));
  CHECK_REFUSED(
      ShapeError, "outside the mask of stage 0",
      as_if_large(Stencil(star<3, 1>, edge::clamp, stage(star_reach<0, 1, 0, 1, 0, 1>, Smear{})))
          .run(some_flow(), 3, on_device()));
}
