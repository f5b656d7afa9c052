// transform, generate, views and random numbers.
#include <array>
#include <cmath>
#include <numeric>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

struct Where {
  PSKEL_FN int operator()(int x, int y = 0, int z = 0) const {
    return x + 1000 * y + 1'000'000 * z;
  }
};

// The arguments, as the digits of a number.
struct Digits {
  template <class... Cells>
  PSKEL_FN int operator()(Cells... cells) const {
    int number = 0;
    ((number = 10 * number + static_cast<int>(cells)), ...);
    return number;
  }
};

struct LookUp {
  Args<int> table;
  View<int, 2> other;

  PSKEL_FN int operator()(int cell) const { return table(cell) + other(cell, 1); }
  PSKEL_FN int operator()(Neighbours<int, 1> u) const { return (*this)(u(0)); }
};

template <class Real>
struct Draw {
  std::uint64_t seed;
  std::uint32_t draw;

  PSKEL_FN Real operator()(Neighbours<Real, 3> u) const {
    return u.template random<Real>(seed, draw);
  }
};

template <class Real>
std::vector<Real> draws(std::uint64_t seed, std::uint32_t draw, std::int64_t step, Device where) {
  Array<Real, 3> grid(64, 32, 32);
  grid.set_step(step);
  Stencil(star<3, 0>, edge::clamp, Draw<Real>{seed, draw}).apply(grid, grid, {.device = where});
  return cells_of(grid);
}

}  // namespace

TEST_SUITE_BEGIN("maps");

TEST_CASE("generate gives each cell its position, on any shape") {
  for (const auto [width, height, depth] :
       {std::array{1, 1, 1}, {1, 7, 5}, {3, 2, 9}, {257, 129, 3}}) {
    const Array<int, 3> grid(width, height, depth);
    generate(grid, Where{}, on_device());
    std::vector<int> expected;
    expected.reserve(grid.size());
    for (int n = 0; n < grid.size(); ++n) {
      expected.push_back(Where{}(n % width, n / width % height, n / width / height));
    }
    CHECK(cells_of(grid) == expected);
  }
  CHECK(generate(Array<int, 3>(), Where{}, on_device()).steps == 0);
}

TEST_CASE("transform takes its inputs in order, whatever their types") {
  const auto a = array_of<std::uint8_t>({1, 9}, 2);
  const auto b = array_of<double>({2, 8}, 2);
  const auto c = array_of<short>({3, 7}, 2);
  Array<int, 1> out(2);
  out.set_step(5);
  transform(a, b, c, out, Digits{}, {.device = device()});
  CHECK(cells_of(out) == std::vector{123, 987});
  transform(c, a, b, a, out, Digits{}, {.device = device()});
  CHECK(cells_of(out) == std::vector{3121, 7989});
  CHECK(transform(a, b, c, b, a, out, Digits{}, on_device()).device == device());
  CHECK(cells_of(out) == std::vector{12321, 98789});
  transform(b, b, c, b, a, out, Digits{});
  CHECK(cells_of(out) == std::vector{22321, 88789});
  CHECK(out.step() == 5);
  CHECK_REFUSED(ShapeError, "input 2 has 3 cells, but the grid has 2",
                transform(a, Array<double, 1>(3), c, out, Digits{}, on_device()));
}

TEST_CASE("the output may be an input, or lie across one") {
  for (const int count : {1, 15, 1025, 70'001}) {
    std::vector<int> own(count + 1);
    std::iota(own.begin(), own.end(), 0);
    const auto early = Array<int, 1>::wrap(own.data(), count);
    const auto late = Array<int, 1>::wrap(own.data() + 1, count);
    transform(early, late, late, Digits{}, on_device());
    transform(late, late, late, Digits{}, on_device());
    for (int n = 0; n < count; ++n) REQUIRE(own[n + 1] == 11 * (10 * n + n + 1));
  }
}

TEST_CASE("a view reads its Array as each run finds it, on the run's device") {
  Array<int, 2> other(3, 2);
  const LookUp look_up{Args<int>(3), other.view()};
  look_up.table(2) = 50'000;
  const auto in = array_of<int>({2, 0}, 2);
  const Array<int, 1> out(2);

  generate(other, Where{}, on_device());
  CHECK(transform(in, out, look_up, on_device()).bytes_to_host == 0);
  CHECK(cells_of(out) == std::vector{51'002, 1000});

  other(0, 1) = 7;
  Stencil(star<1, 0>, edge::clamp, look_up).apply(in, out, on_device());
  CHECK(cells_of(out) == std::vector{51'002, 7});

  // Outside a run it reads the host's cells, and it keeps them alive.
  generate(other, Where{}, on_device());
  other = {};
  CHECK((look_up.other(0, 1) == 1000 && look_up.other.width() == 3 && look_up.other.height() == 2));
}

TEST_CASE("a view of the grid being written is refused") {
  std::vector own{1, 1, 0, 0};
  const auto line = Array<int, 1>::wrap(own, 4);
  const LookUp look_up{Args<int>(2), Array<int, 2>::wrap(own, 2, 2).view()};
  const Stencil stencil(star<1, 0>, edge::clamp, look_up);
  CHECK_REFUSED(Error, "a view shares storage", stencil.apply(line, line, on_device()));
  CHECK_REFUSED(Error, "a view shares storage",
                transform(line.clone(), line, look_up, on_device()));
  CHECK(own == std::vector{1, 1, 0, 0});
  CHECK_NOTHROW(stencil.apply(line, line.clone(), on_device()));
}

TEST_CASE("Philox gives its authors' test values") {
  const auto words = [](detail::Counter w) { return std::vector{w.a, w.b, w.c, w.d}; };
  CHECK(words(detail::philox({0, 0, 0, 0}, 0, 0)) ==
        words({0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  CHECK(words(detail::philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0xa4093822,
                             0x299f31d0)) ==
        words({0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
  CHECK(draws<float>(0, 0, 0, device())[0] == 0x6627e8p-24F);
}

TEST_CASE_TEMPLATE("random numbers are uniform, unrelated, and the same on every device", Real,
                   float, double) {
  const std::vector<Real> base = draws<Real>(7, 0, 0, device());
  CHECK(base == draws<Real>(7, 0, 0, Device::sequential));
  std::array<int, 16> bins{};
  for (const Real value : base) ++bins.at(static_cast<std::size_t>(value * 16));
  for (const int count : bins) CHECK(std::abs(count - 4096) < 4 * 62);

  // Each limit is four standard deviations.
  const auto correlation = [&](const std::vector<Real>& other, std::size_t shift) {
    double total = 0;
    for (std::size_t n = 0; n < base.size(); ++n) {
      total += (base[n] - 0.5) * (other[(n + shift) % base.size()] - 0.5);
    }
    return std::fabs(12 * total / static_cast<double>(base.size()));
  };
  for (const std::size_t shift : {1, 64, 64 * 32}) CHECK(correlation(base, shift) < 4.0 / 256);
  for (const auto& other :
       {draws<Real>(8, 0, 0, device()), draws<Real>(7 + (1ULL << 32), 0, 0, device()),
        draws<Real>(7, 1, 0, device()), draws<Real>(6, 1, 0, device()),
        draws<Real>(7, 0, 1, device()), draws<Real>(7, 0, 1LL << 32, device())}) {
    CHECK(correlation(other, 0) < 4.0 / 256);
  }
}
