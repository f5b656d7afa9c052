// Functors with local arrays, tables and early returns, against loops that share no code with the
// library. A compiler that mistreats such a functor may do so on `sequential` too.
#include <array>

#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

PSKEL_FN inline int pick(int first, int second, int choice) {
  const int values[3] = {first, second, first + second};
  return values[choice % 3];
}

// Every store has an index that depends on data.
PSKEL_FN inline int shuffle(int first, int second, int choice) {
  int values[2];
  values[choice & 1] = first;
  values[~choice & 1] = second;
  return values[choice >> 1 & 1];  // NOLINT(clang-analyzer-core.uninitialized.UndefReturn)
}

PSKEL_FN inline int commonest(int first, int second, int third) {
  int counts[4] = {};
  ++counts[first & 3];
  ++counts[second & 3];
  ++counts[third & 3];
  for (int value = 0; value < 4; ++value) {
    if (counts[value] > 1) return value;
  }
  return 4;
}

enum Kind { picks, shuffles, counts, looks_up };

template <Kind Which, class Table>
PSKEL_FN int blend(const Table& table, int first, int second, int third) {
  if constexpr (Which == picks) return pick(first, second, third) % 100;
  if constexpr (Which == shuffles) return shuffle(first, second, third);
  if constexpr (Which == counts) return (commonest(first, second, third) * 17 + third) % 100;
  if (first > 90) return second;
  return (table(first) + table(third)) % 100;
}

PSKEL_FN inline int square_of(int index) { return index * index; }

struct Squares {
  PSKEL_FN int operator()(int index) const { return square_of(index); }
};

// The functors of the first kinds hold nothing, so that they take the loops with no audit.
template <Kind Which>
struct Blend {
  std::conditional_t<Which == looks_up, Args<int>, Squares> table;

  Blend() {
    if constexpr (Which == looks_up) {
      table = Args<int>(100);
      for (int index = 0; index < 100; ++index) table(index) = square_of(index);
    }
  }
};

template <Kind Which>
struct ByPosition : Blend<Which> {
  PSKEL_FN int operator()(int x, int y) const {
    return blend<Which>(this->table, x % 100, y, (x * 7 + y) % 100);
  }
};

template <Kind Which>
struct ByValue : Blend<Which> {
  PSKEL_FN int operator()(int cell) const {
    return blend<Which>(this->table, cell, 99 - cell, cell * 7 % 100);
  }
};

template <Kind Which>
struct ByNeighbours : Blend<Which> {
  PSKEL_FN int operator()(Neighbours<int, 1> u) const {
    return blend<Which>(this->table, u(-1), u(1), u(0));
  }
  PSKEL_FN int operator()(Neighbours<int, 2> u) const {
    return blend<Which>(this->table, u(-1, 0), u(0, 1), u(0, 0));
  }
  PSKEL_FN int operator()(Neighbours<int, 3> u) const {
    return blend<Which>(this->table, u(-1, 0, 0), u(0, 0, 1), u(0, 0, 0));
  }
};

std::vector<int> scattered(int count) {
  std::vector<int> cells(count);
  for (int index = 0; index < count; ++index) cells[index] = (index * 37 + index / 11) % 100;
  return cells;
}

// One clamped step, in which the second neighbour lies `stride` cells on.
template <Kind Which>
std::vector<int> plain_step(const std::vector<int>& cells, int width, int stride) {
  const int count = static_cast<int>(cells.size());
  std::vector<int> next(count);
  for (int index = 0; index < count; ++index) {
    const int before = index % width > 0 ? index - 1 : index;
    const int after = index + stride < count ? index + stride : index;
    next[index] = blend<Which>(Squares{}, cells[before], cells[after], cells[index]);
  }
  return next;
}

template <Kind Which, class... Extents>
void check_stencil(int width, Extents... others) {
  constexpr int rank = 1 + sizeof...(others);
  const std::array<int, rank> extents{width, others...};
  std::vector<int> expected = scattered((width * ... * others));
  const Array<int, rank> grid = array_of(expected, width, others...);
  const Stencil stencil(star<rank, 1>, edge::clamp, ByNeighbours<Which>{});
  for (const int steps : {1, 5}) {
    stencil.run(grid, steps, on_device());
    for (int step = 0; step < steps; ++step) {
      expected = plain_step<Which>(expected, width, static_cast<int>(grid.size()) / extents.back());
    }
    CHECK(cells_of(grid) == expected);
  }
}

template <Kind Which>
void check_maps() {
  const Array<int, 2> grid(203, 3);
  std::vector<int> expected;
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 203; ++x) expected.push_back(ByPosition<Which>{}(x, y));
  }
  generate(grid, ByPosition<Which>{}, on_device());
  CHECK(cells_of(grid) == expected);

  std::int64_t total = 0;
  for (int& cell : expected) {
    cell = ByValue<Which>{}(cell);
    total += cell;
  }
  CHECK(pskel::transform_reduce(grid, std::int64_t{0}, std::plus(), ByValue<Which>{},
                                on_device()) == total);
  pskel::transform(grid, grid, ByValue<Which>{}, on_device());
  CHECK(cells_of(grid) == expected);
}

}  // namespace

TEST_SUITE_BEGIN("plain loops");

TEST_CASE("a local array in generate gives the worked values") {
  const Array<int, 2> row(64, 1);
  generate(row, ByPosition<picks>{}, on_device());
  CHECK(std::vector(row.begin(), row.begin() + 6) == std::vector{0, 0, 2, 3, 0, 5});
}

TEST_CASE("maps and reductions") {
  check_maps<picks>();
  check_maps<shuffles>();
  check_maps<counts>();
  check_maps<looks_up>();
}

TEST_CASE("stencils") {
  check_stencil<picks>(1001);
  check_stencil<picks>(131, 7, 9);
  check_stencil<shuffles>(1001);
  check_stencil<counts>(131, 37);
  check_stencil<looks_up>(131, 37);
}
