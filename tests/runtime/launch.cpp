// Launch arithmetic, against 128-bit integers.
#include <cmath>
#include <limits>

#include "support/harness.hpp"

using namespace pskel;

static_assert(div_up(7, 2) == 4 && div_up(-7, 2) == -3 && div_down(-7, 2) == -4);
static_assert(div_down(-1, std::size_t{4}) == -1 && align_down(-1, 4U) == -4);
static_assert(div_up(INT32_MAX, 2) == 1 << 30 && align_up(33, 32) == 64);
static_assert(launch_shape(1000) == LaunchShape{4, 256} && is_better(1, 2, Goal::minimise));

namespace {

__extension__ using Wide = __int128;

template <class Integer>
void check_rounding() {
  using Limits = std::numeric_limits<Integer>;
  std::vector<Integer> values;
  for (const Integer near : {0, 1, 2, 3, 7, 32}) {
    values.insert(values.end(),
                  {near, static_cast<Integer>(0 - near), static_cast<Integer>(Limits::max() - near),
                   static_cast<Integer>(Limits::min() + near)});
  }
  const auto expect = [](Wide right, const auto& compute) {
    if (right < Limits::min() || right > Limits::max()) {
      CHECK_THROWS_AS(compute(), Error);
    } else {
      CHECK(compute() == static_cast<Integer>(right));
    }
  };
  for (const Integer value : values) {
    for (const Integer divisor : values) {
      if (divisor == 0) continue;
      INFO(value, " and ", divisor);
      const Wide rest = Wide{value} % divisor;
      const Wide down =
          Wide{value} / divisor - (rest != 0 && (rest < 0) != (Wide{divisor} < 0) ? 1 : 0);
      const Wide up = down + (rest != 0 ? 1 : 0);
      expect(down, [&] { return div_down(value, divisor); });
      expect(up, [&] { return div_up(value, divisor); });
      if (divisor < 1) continue;
      expect(down * divisor, [&] { return align_down(value, divisor); });
      expect(up * divisor, [&] { return align_up(value, divisor); });
    }
  }
}

}  // namespace

TEST_SUITE_BEGIN("runtime");

TEST_CASE("rounding is right for negative and extreme values, or throws") {
  check_rounding<int>();
  check_rounding<unsigned>();
  check_rounding<std::int64_t>();
  check_rounding<std::uint64_t>();
  CHECK_REFUSED(Error, "divide by zero", return div_up(1, 0));
  CHECK_REFUSED(Error, "must be positive", return align_up(1, -4));
}

TEST_CASE("a launch is always legal, and covers its items where one can") {
  CHECK(launch_shape(0) == LaunchShape{1, 32});
  CHECK(launch_shape(-5) == LaunchShape{1, 32});
  CHECK(launch_shape(33) == LaunchShape{1, 64});
  CHECK(launch_shape(1000, 96) == LaunchShape{4, 288});
  CHECK(launch_shape(1LL << 40) == LaunchShape{1U << 30, 1024});
  CHECK(launch_shape(~0ULL, 1000) == LaunchShape{0x7fffffff, 1000});
  CHECK_REFUSED(Error, "from 1 to 1024", return launch_shape(1, 1025));
}

TEST_CASE("NaN is never better") {
  for (const Goal goal : {Goal::minimise, Goal::maximise}) {
    CHECK(is_better(1.0, 2.0, goal) == (goal == Goal::minimise));
    CHECK_FALSE(is_better(1.0, 1.0, goal));
    CHECK_FALSE(is_better(NAN, 1.0F, goal));
    CHECK_FALSE(is_better(NAN, NAN, goal));
    CHECK(is_better(INFINITY, NAN, goal));
  }
}
