// NaN is found, whatever this file's flags are, and those of the program's other files.
#include <cstdint>
#include <cstring>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

// By bits that the compiler cannot see, since -ffast-math lets it assume that there is no NaN.
volatile std::uint32_t nan_bits = 0x7fc00000;

Array<float, 1> ones_with_nan_at(int place) {
  Array<float, 1> line(1000);
  line.fill(1);
  const std::uint32_t bits = nan_bits;
  std::memcpy(&line(place), &bits, sizeof(bits));
  return line;
}

bool has_nan_bits(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  const volatile std::uint32_t hidden = bits;
  return (hidden & 0x7fffffff) > 0x7f800000;
}

}  // namespace

TEST_SUITE_BEGIN("not numbers");

TEST_CASE("an unstable step diverges") {
  Array<float, 2> plate(70, 50);
  plate(30, 20) = 1;
  const Stencil heat(star<2, 1>, edge::clamp, Diffuse{0.5F});
  for (const Norm norm : {Norm::max, Norm::rms}) {
    CHECK_THROWS_AS(heat.run_until(plate, {1e-6, 1000, norm, 500}, on_device()), DivergedError);
  }
}

TEST_CASE("min and max give NaN, and WeightedSum makes it the integer 0") {
  Mask<float, 1> mask;
  mask.add({0}, 7);
  for (const int place : {0, 1, 517, 999}) {
    CAPTURE(place);
    const Array<float, 1> line = ones_with_nan_at(place);
    CHECK(has_nan_bits(pskel::min(line, on_device())));
    CHECK(has_nan_bits(pskel::max(line, on_device())));
    const Array<int, 1> rounded(1000);
    Stencil(mask, edge::clamp, WeightedSum{}).apply(line, rounded, on_device());
    CHECK(rounded(place) == 0);
    CHECK(rounded(500) == 7);
  }
}

TEST_CASE("NaN is never better, and is no integer") {
  const float not_a_number = ones_with_nan_at(0)(0);
  CHECK(!is_better(not_a_number, 1, Goal::minimise));
  CHECK(is_better(1.0F, not_a_number, Goal::minimise));
  CHECK_REFUSED(Error, "does not fit", Boundary<int, 1>(edge::constant(not_a_number)));
}
