// Scans and tridiagonal solves, against plain loops.
#include <algorithm>
#include <cmath>

#include "differential/compare.hpp"

using namespace test;
using pskel::Array, pskel::Axis, pskel::Direction, pskel::Lines;
using pskel::detail::for_each_point, pskel::detail::Point;

namespace {

// It is not associative, and its carry is wider than the cell.
struct MixAlong {
  pskel::Args<std::uint32_t> table;

  template <class... Cells>
  PSKEL_FN std::uint32_t operator()(std::uint32_t carry, Cells... cells) const {
    ((carry = mix_cell(carry, cells)), ...);
    return carry + table(0);
  }
};

template <class T, int Rank>
T& cell_at(Array<T, Rank>& grid, Point at) {
  return grid.data()[(at.z * grid.height() + at.y) * grid.width() + at.x];
}

// Calls `check` with a trial, an axis, and a way to lay grids out that leaves that axis whole.
template <int Rank, class Check>
void along_each_axis(std::uint32_t seed, const Check& check) {
  std::vector<Trial> trials = make_trials(Rank, 1, seed, true, {});
  for (const Trial& trial : trials) {
    INFO(describe(trial));
    const int axis = static_cast<int>(trial.number % Rank);
    const pskel::RunOptions options{.device = device(), .threads = trial.options.threads};
#ifdef PSKEL_HAS_MPI
    if (way() == Way::ranks && Rank > 1) {
      const pskel::Split split{axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0};
      check(trial, axis, options, [&](const auto& whole) { return spread(whole, split); });
      continue;
    }
#endif
    check(trial, axis, options, InOneProcess{});
  }
}

template <class Out, int Rank, class Other>
void compare_scans(std::uint32_t seed) {
  along_each_axis<Rank>(seed, [](const Trial& trial, int axis, const auto& options, auto lay) {
    const bool is_forward = trial.seed % 2 == 0;
    const auto functor = with_table<MixAlong>(trial);
    Array<Out, Rank> expected = random_array<Out, Rank>(trial, 0);
    Array<Other, Rank> other = random_array<Other, Rank>(trial, 1);
    const auto actual = lay(expected);
    pskel::scan(static_cast<Axis>(axis), is_forward ? Direction::forward : Direction::backward,
                actual, lay(other), actual, 7, functor, options);

    const std::int64_t length = trial.extent[axis];
    for_each_point({{}, trial.extent.with(axis, 1)}, [&](Point start) {
      std::uint32_t carry = 7;
      for (std::int64_t n = 0; n < length; ++n) {
        const Point at = start.with(axis, is_forward ? n : length - 1 - n);
        carry = functor(carry, cell_at(expected, at), cell_at(other, at));
        cell_at(expected, at) = static_cast<Out>(carry);
      }
    });
    require_equal(expected, actual);
  });
}

// From `least` up to one more.
template <class Real, int Rank>
Array<Real, Rank> random_reals(const Trial& trial, std::uint32_t salt, Real least) {
  Array<Real, Rank> reals = random_array<Real, Rank>(trial, salt);
  const Array<std::uint8_t, Rank> bytes = random_array<std::uint8_t, Rank>(trial, salt);
  for (std::int64_t n = 0; n < reals.size(); ++n)
    reals.data()[n] = least + bytes.data()[n] / Real{256};
  return reals;
}

// Each right-hand side is made from a known solution.
template <class Real, int Rank, bool HasGrids>
void compare_solves(std::uint32_t seed, Real tolerance) {
  along_each_axis<Rank>(seed, [=](const Trial& trial, int axis, const auto& options, auto lay) {
    const Lines lines = trial.seed % 2 == 0 ? Lines::open : Lines::rings;
    const std::int64_t length = trial.extent[axis];
    Array<Real, Rank> solution = random_reals<Real, Rank>(trial, 0, -0.5);
    Array<Real, Rank> lower = random_reals<Real, Rank>(trial, 1, -1);
    Array<Real, Rank> upper = random_reals<Real, Rank>(trial, 2, -0.75);
    if (!HasGrids) lower.fill(-1), upper.fill(0.5);
    std::vector<Real> diagonal(length);
    for (std::int64_t n = 0; n < length; ++n) diagonal[n] = 2 + static_cast<Real>(n % 3);

    Array<Real, Rank> rhs = solution.clone();
    for_each_point({{}, trial.extent}, [&](Point at) {
      const auto beside = [&](std::int64_t n) {
        const bool is_beyond = n < 0 || n == length;
        return is_beyond && lines == Lines::open
                   ? 0
                   : cell_at(solution, at.with(axis, (n + length) % length));
      };
      cell_at(rhs, at) = cell_at(lower, at) * beside(at[axis] - 1) +
                         diagonal[at[axis]] * cell_at(solution, at) +
                         cell_at(upper, at) * beside(at[axis] + 1);
    });

    const auto in = lay(rhs);
    const auto out = trial.is_wrapped ? in.clone() : in;
    const auto along = static_cast<Axis>(axis);
    if constexpr (HasGrids) {
      pskel::solve_tridiagonal(along, lay(lower), diagonal, lay(upper), in, out, lines, options);
    } else {
      pskel::solve_tridiagonal(along, -1, diagonal, 0.5, in, out, lines, options);
    }
    const auto own_cells = [](const auto& grid) {
      if constexpr (requires { grid.local(); }) {
        return cells_of(grid.local());
      } else {
        return cells_of(grid);
      }
    };
    const auto is_near = [=](Real left, Real right) { return std::abs(left - right) < tolerance; };
    REQUIRE(std::ranges::equal(own_cells(out), own_cells(lay(solution)), is_near));
  });
}

}  // namespace

TEST_SUITE_BEGIN("differential scans");

TEST_CASE("scans in place, of two inputs") {
  compare_scans<std::uint32_t, 1, std::uint64_t>(81);
  compare_scans<std::uint32_t, 2, std::uint64_t>(82);
  compare_scans<std::uint8_t, 3, Record<std::uint16_t, 3>>(83);
}

TEST_CASE("tridiagonal systems whose lines share a matrix") {
  compare_solves<float, 2, false>(84, 1e-5F);
  compare_solves<double, 3, false>(85, 1e-14);
}

TEST_CASE("tridiagonal systems with a matrix for each line") {
  compare_solves<float, 3, true>(86, 1e-5F);
  compare_solves<float, 1, true>(87, 1e-5F);
}

TEST_SUITE_BEGIN("scans");

TEST_CASE("a scan's carry has the type that the functor returns, and not that of init") {
  const Array<float, 2> grid = array_of<float>({0.5, 0.25, 1, 2}, 2, 2);
  const Array<float, 2> sums(2, 2);
  pskel::scan(Axis::x, Direction::forward, grid, sums, 0, std::plus(), on_device());
  CHECK(cells_of(sums) == std::vector<float>{0.5, 0.75, 1, 3});

  // The output starts one cell after the input.
  std::vector<float> cells{1, 2, 3, 4, 0};
  pskel::scan(Axis::y, Direction::forward, Array<float, 2>::wrap(cells.data(), 2, 2),
              Array<float, 2>::wrap(&cells[1], 2, 2), 0, std::plus(), on_device());
  CHECK(cells == std::vector<float>{1, 1, 2, 4, 6});

  CHECK_REFUSED(pskel::ShapeError, "a grid of rank 2 has no axis z",
                pskel::scan(Axis::z, Direction::forward, grid, sums, 0, std::plus(), on_device()));
  const Array<float, 2> empty(0, 3);
  CHECK_REFUSED(pskel::ShapeError, "input 1 has 2 x 2 cells",
                pskel::scan(Axis::x, Direction::forward, grid, empty, 0, std::plus(), on_device()));
  CHECK(pskel::scan(Axis::x, Direction::forward, empty, empty, 0, std::plus(), on_device()).steps ==
        0);
  CHECK(pskel::solve_tridiagonal(Axis::x, 1, 3, 1, empty, empty, on_device()).steps == 0);
}

TEST_CASE("a zero pivot is refused, and the output stays as it was") {
  Array<float, 2> grid(90, 70);
  grid.fill(5);
  CHECK_REFUSED(pskel::BreakdownError, "row 1 of every line has a pivot that is zero",
                pskel::solve_tridiagonal(Axis::x, 1, 1, 1, grid, grid, on_device()));
  CHECK_REFUSED(
      pskel::BreakdownError, "row 69 of every line",
      pskel::solve_tridiagonal(Axis::y, -0.1, 0.2, -0.1, grid, grid, Lines::rings, on_device()));
  CHECK_REFUSED(
      pskel::ShapeError, "the list diagonal has 2 numbers, but a line has 90 cells",
      pskel::solve_tridiagonal(Axis::x, 1, std::vector{3, 3}, 1, grid, grid, on_device()));

  Array<float, 2> sides(90, 70);
  sides(40, 50) = sides(41, 50) = sides(40, 51) = 2;
  CHECK_REFUSED(pskel::BreakdownError, "the line that starts at (0, 50) has a pivot that is zero",
                pskel::solve_tridiagonal(Axis::x, sides, 2, sides, grid, grid, on_device()));
  CHECK_REFUSED(pskel::BreakdownError, "the line that starts at (40, 0)",
                pskel::solve_tridiagonal(Axis::y, sides, 2, sides, grid, grid, on_device()));
  CHECK(std::ranges::count(grid, 5) == grid.size());
}

#ifdef PSKEL_HAS_MPI
TEST_CASE("processes refuse lines that are cut, and all keep their cells after a zero pivot" *
          doctest::test_suite("several processes")) {
  Array<float, 2> sides(20, 30);
  sides(4, 29) = sides(5, 29) = 2;
  const auto shared = spread(sides, {1, ranks()});
  auto grid = shared.clone();
  grid.fill(5);
  CHECK_REFUSED(pskel::Error, "the grid is cut along y: make it with Split{.y = 1}",
                pskel::solve_tridiagonal(Axis::y, 1, 3, 1, grid, grid, on_device()));
  CHECK_REFUSED(pskel::Error, "the line that starts at (0, 29)",
                pskel::solve_tridiagonal(Axis::x, shared, 2, shared, grid, grid, on_device()));
  CHECK(std::ranges::count(grid.local(), 5) == grid.local().size());
}
#endif
