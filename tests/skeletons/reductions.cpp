// reduce, transform_reduce, sum, min and max.
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "differential/trial.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

// The function x -> scale x + shift. Composing them is associative, and not commutative.
struct Affine {
  std::uint32_t scale;
  std::uint32_t shift;

  PSKEL_FN explicit Affine(std::uint32_t bits) : scale(bits | 1), shift(bits >> 7) {}
};

struct Then {
  PSKEL_FN Affine operator()(Affine first, Affine second) const {
    first.shift = first.shift * second.scale + second.shift;
    first.scale *= second.scale;
    return first;
  }
};

struct ToAffine {
  Args<std::uint32_t> salt;

  PSKEL_FN Affine operator()(std::uint32_t cell) const { return Affine(cell ^ salt(0)); }
};

}  // namespace

TEST_SUITE_BEGIN("reductions");

TEST_CASE("2^25 ones sum to 33,554,432, even in a float") {
  Array<float, 2> ones(8192, is_brief() ? 16 : 4096);
  ones.fill(1);
  const double expected = is_brief() ? 131'072 : 33'554'432;
  CHECK(sum(ones, on_device()) == expected);
  CHECK(reduce(ones, 0.0F, std::plus(), on_device()) == expected);
}

TEST_CASE("a sum has the same bits on any number of threads") {
  Array<double, 1> cells(1'000'003);
  for (int n = 0; n < cells.size(); ++n) cells(n) = std::sin(n) * std::exp(n % 23);
  const double first = sum(cells, {.device = device(), .threads = 1});
  for (const int threads : {2, 3})
    CHECK(sum(cells, {.device = device(), .threads = threads}) == first);
  const auto careful = static_cast<double>(std::accumulate(cells.begin(), cells.end(), 0.0L));
  CHECK(first == doctest::Approx(careful).epsilon(1e-11));
}

TEST_CASE("the cells keep their order, and init counts once, at every size") {
  const ToAffine to_affine{Args<std::uint32_t>(1)};
  to_affine.salt(0) = 0x5bd1e995;
  for (const int count : {0, 1, 2, 15, 17, 127, 129, 513, 4095, 4096, 4097, 32'769, 9'000'001}) {
    if (is_brief() && count > 100'000) continue;
    CAPTURE(count);
    Array<std::uint32_t, 1> cells(count + 1);
    fill_randomly(cells.data(), cells.size() * 4, count);
    const Affine expected = std::accumulate(
        cells.begin() + 1, cells.end(), Affine(999),
        [&](Affine so_far, std::uint32_t cell) { return Then{}(so_far, to_affine(cell)); });

    // One cell past an aligned address, where the device's wide loads cannot go.
    const auto shifted = device() == Device::cuda
                             ? Array<std::uint32_t, 1>::wrap_device(cells.device_data() + 1, count)
                             : Array<std::uint32_t, 1>::wrap(cells.data() + 1, count);
    for (const auto& grid : {shifted, shifted.clone()}) {
      const Affine total = transform_reduce(grid, Affine(999), Then{}, to_affine, on_device());
      CHECK((total.scale == expected.scale && total.shift == expected.shift));
    }
  }
}

TEST_CASE("sum widens") {
  Array<std::uint8_t, 1> bytes(70'000);
  bytes.fill(255);
  CHECK(sum(bytes, on_device()) == std::uint64_t{70'000} * 255);
  CHECK(sum(array_of<int>({INT32_MIN, INT32_MIN, -1}, 3), on_device()) == -(1LL << 32) - 1);
  CHECK(sum(array_of<float>({1e8F, 1, -1e8F}, 3), on_device()) == 1);
  CHECK(sum(Array<float, 1>(), on_device()) == 0);
}

TEST_CASE("min and max find their cell, or a NaN, wherever it lies") {
  for (const int where : {0, 1, 4096, 39'998, 39'999}) {
    Array<float, 1> cells(40'000);
    cells.fill(-3);
    cells(where) = -2;
    CHECK((max(cells, on_device()) == -2 && min(cells, on_device()) == -3));
    cells(where) = std::numeric_limits<float>::quiet_NaN();
    CHECK((std::isnan(max(cells, on_device())) && std::isnan(min(cells, on_device()))));
  }
  CHECK_REFUSED(ShapeError, "an empty grid has no min", min(Array<float, 1>(), on_device()));
  CHECK_REFUSED(ShapeError, "an empty grid has no max", max(Array<float, 1>(), on_device()));
}

TEST_CASE("two grids are reduced together, if their shapes agree") {
  const auto left = array_of<int>({1, 2, 3}, 3);
  const auto right = array_of<int>({100, 10, 1}, 3);
  CHECK(pskel::transform_reduce(left, right, 5000, std::plus(), std::multiplies(), on_device()) ==
        5123);
  CHECK_REFUSED(ShapeError, "input 2 has 2 cells, but the grid has 3",
                pskel::transform_reduce(left, Array<int, 1>(2), 0, std::plus(), std::multiplies(),
                                        on_device()));
}

TEST_CASE("a sum of integers that does not fit 64 bits throws") {
  constexpr std::int64_t large = std::int64_t{1} << 62;
  const auto sum_of = [](auto... cells) {
    return pskel::sum(array_of(std::vector{cells...}, sizeof...(cells)), on_device());
  };
  CHECK_REFUSED(Error, "the sum", sum_of(large, large, large, large));
  CHECK_REFUSED(Error, "the sum", sum_of(-large, -large, -large));
  CHECK_REFUSED(Error, "the sum", sum_of(UINT64_MAX, std::uint64_t{1}));
  CHECK(sum_of(large, large, large, -large, -large) == large);
}
