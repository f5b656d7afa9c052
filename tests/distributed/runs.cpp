// What the differential suites do not show of several ranks: maps, reductions, observers and
// errors.
#include <numeric>
#include <stdexcept>

#include "support/functors.hpp"
#include "support/ranks.hpp"

using namespace pskel;
using namespace test;

namespace {

struct Where {
  PSKEL_FN int operator()(int x, int y, int z) const { return x + 100 * y + 10'000 * z; }
};

// A number's digits in a large base, and the base to the power of their count.
struct Digits {
  std::uint64_t value;
  std::uint64_t scale;
};

struct Append {
  PSKEL_FN Digits operator()(Digits left, Digits right) const {
    return {left.value * right.scale + right.value, left.scale * right.scale};
  }
};

struct ToDigit {
  PSKEL_FN Digits operator()(int cell) const {
    return {static_cast<std::uint64_t>(cell), 1'000'003};
  }
};

}  // namespace

TEST_SUITE_BEGIN("distributed");

TEST_CASE("a halo wider than a share gives what one rank gives") {
  Array<int, 2> whole(6, 6);
  std::iota(whole.begin(), whole.end(), 0);
  for (const edge::Rule rule : {edge::clamp, edge::periodic, edge::reflect, edge::mirror}) {
    for (unsigned number = 0; number < 4; ++number) {
      const Stencil sum(box<2, 4>, rule, BoxSum<4>{});
      const Array<int, 2> expected = whole.clone();
      const auto grid = spread(whole, some_split(2, number));
      for (int step = 0; step < 3; ++step) {
        sum.apply(expected, expected, {.device = Device::sequential});
        CHECK(sum.apply(grid, grid, on_device()).ranks == ranks());
      }
      const Array<int, 2> gathered = grid.gather();
      CHECK(cells_of(gathered) == (rank_in() == 0 ? cells_of(expected) : std::vector<int>{}));
      CHECK(grid.get(5, 4) == expected(5, 4));
    }
  }
}

TEST_CASE("maps and reductions see the whole grid, in its order") {
  const Array<int, 3> whole(9, 4, 7);
  generate(whole, Where{}, on_device());
  const Digits digits = transform_reduce(whole, Digits{0, 1}, Append{}, ToDigit{}, on_device());
  for (unsigned number = 0; number < 6; ++number) {
    const DistributedArray<int, 3> grid(MPI_COMM_WORLD, some_split(3, number), 9, 4, 7);
    generate(grid, Where{}, on_device());
    CHECK(transform_reduce(grid, Digits{0, 1}, Append{}, ToDigit{}, on_device()).value ==
          digits.value);

    const DistributedArray<int, 3> twice = grid.clone();
    pskel::transform(grid, twice, twice, std::plus(), on_device());
    CHECK(sum(twice, on_device()) == 2 * std::accumulate(whole.begin(), whole.end(), 0));
    CHECK(min(grid, on_device()) == 0);
    CHECK(max(grid, on_device()) == 60'308);
  }
}

TEST_CASE("the library cuts the slow axes first, and a Split overrules it") {
  CHECK(DistributedArray<char, 2>(MPI_COMM_WORLD, 600, 600).split() == Split{1, ranks(), 1});
  CHECK(DistributedArray<char, 2>(MPI_COMM_WORLD, 600, 1).split() == Split{ranks(), 1, 1});
  CHECK(DistributedArray<char, 2>(MPI_COMM_WORLD, {0, 1}, 600, 600).split() ==
        Split{ranks(), 1, 1});
  CHECK_REFUSED(ShapeError, "cannot give one share",
                DistributedArray<char, 2>(MPI_COMM_WORLD, {7, 1}, 9, 9));
}

TEST_CASE("one rank's observer stops them all") {
  const DistributedArray<int, 1> grid(MPI_COMM_WORLD, 50);
  const auto watch = [&](std::int64_t step) {
    CHECK(sum(grid, on_device()) == 50 * step);
    return step < 6 || rank_in() != ranks() - 1;
  };
  const Stencil count(star<1, 1>, edge::clamp, AddOne{});
  CHECK(count.run(grid, 100, {.device = device(), .every = 3, .observer = watch}).steps == 6);
  CHECK((grid.step() == 6 && grid.get(49) == 6));
}

TEST_CASE("an error in one rank is thrown in all, and the next run works") {
  const DistributedArray<int, 1> grid(MPI_COMM_WORLD, 50);
  const Stencil count(star<1, 1>, edge::clamp, AddOne{});
  const bool is_last = rank_in() == ranks() - 1;

  CHECK_REFUSED(Error, "threads must be",
                count.run(grid, 9, {.device = device(), .threads = is_last ? -1 : 1}));
  CHECK_REFUSED(Error, "threads must be",
                sum(grid, {.device = device(), .threads = is_last ? -1 : 1}));

  if (is_last) detail::fail_allocation_after(0);
  CHECK_REFUSED(Error, "allocat", count.run(grid, 9, on_device()));
  CHECK(grid.step() == 0);

  // The others are by then within a reduction of their own.
  const auto watch = [&](std::int64_t /*step*/) {
    if (is_last) throw std::logic_error("seen enough");
    return sum(grid, on_device()) > 0;
  };
  CHECK_REFUSED(std::exception, "seen enough",
                count.run(grid, 9, {.device = device(), .every = 2, .observer = watch}));

  count.run(grid, 9, on_device());
  CHECK(sum(grid, on_device()) == 50 * 11);
}

TEST_CASE("grids that do not lie alike are refused") {
  const DistributedArray<int, 1> grid(MPI_COMM_WORLD, 50);
  const auto adding = [](const auto& field) {
    return Stencil(star<1, 1>, edge::clamp, AddField{}, field);
  };
  CHECK_REFUSED(ShapeError, "must both be Arrays, or both",
                adding(Array<int, 1>(50)).apply(grid, grid, on_device()));
  CHECK_REFUSED(
      ShapeError, "field 1 has 49 cells, but the grid has 50",
      adding(DistributedArray<int, 1>(MPI_COMM_WORLD, 49)).apply(grid, grid, on_device()));
  CHECK_REFUSED(ShapeError, "outside", grid.get(50));
}

TEST_CASE("so are grids of other communicators, and sizes that differ between processes" *
          doctest::test_suite("several processes")) {
  const DistributedArray<int, 1> grid(MPI_COMM_WORLD, 50);
  const Stencil adding(star<1, 1>, edge::clamp, AddField{},
                       DistributedArray<int, 1>(MPI_COMM_SELF, 50));
  CHECK_REFUSED(ShapeError, "one communicator", adding.apply(grid, grid, on_device()));
  CHECK_REFUSED(Error, "but 50 cells of 4 bytes",
                DistributedArray<int, 1>(MPI_COMM_WORLD, 50 + rank_in()));
}
