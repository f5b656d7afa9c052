// Built with pskel::reproducible: floating-point results have the same bits on every plan.
#include <cmath>

#include "differential/compare.hpp"

using namespace pskel;
using namespace test;

namespace {

// Rodinia's Hotspot, with the coefficients of its 512 x 512 chip.
struct Hotspot {
  float step_over_capacity = 0.3413F;
  float across = 10;
  float to_air = 5120;

  PSKEL_FN float operator()(Neighbours<float, 2> t, Neighbours<float, 2> power) const {
    const float sideways =
        (t(0, -1) + t(0, 1) - 2 * t(0, 0)) / across + (t(1, 0) + t(-1, 0) - 2 * t(0, 0)) / across;
    return t(0, 0) + step_over_capacity * (power(0, 0) + sideways + (80 - t(0, 0)) / to_air);
  }
};

struct Roots {
  PSKEL_FN double operator()(Neighbours<double, 2> u) const {
    return std::sqrt(u(-1, 0) * u(1, 0) + u(0, -1) / (1 + u(0, 1)));
  }
};

template <class T>
Array<T, 2> random_plate(std::uint32_t seed) {
  Array<T, 2> plate(611, 203);
  for (T& cell : plate) cell = static_cast<T>((seed = mix(seed, 1)) >> 8) / (1 << 24);
  return plate;
}

template <class T, class AnyStencil>
void check_same_bits(AnyStencil stencil) {
  using detail::EngineKind;
  constexpr int steps = 53;
  const Array<T, 2> expected = random_plate<T>(1);
  stencil.run(expected, steps, {.device = Device::sequential});
  const bool on_gpu = device() == Device::cuda;
  for (const int variant : {0, 1, 2}) {
    // The type is named because nvcc 13.0 drops the designators of a bare list here.
    detail::Access::overrides(stencil) =
        detail::Overrides{.engine = !on_gpu        ? EngineKind::rings
                                    : variant == 0 ? EngineKind::tiles
                                                   : EngineKind::strips,
                          .vector_bits = 128 << variant};
    for (int depth = 1; depth <= 48; ++depth) {
      const Array<T, 2> actual = random_plate<T>(1);
      const Report report = stencil.run(
          actual, steps, {.device = device(), .threads = 1 + depth % 4, .fused_steps = depth});
      INFO(to_string(report));
      REQUIRE(first_difference(expected.data(), actual.data(), actual.size(), sizeof(T)) == -1);
    }
  }
}

}  // namespace

TEST_SUITE_BEGIN("reproducible");

TEST_CASE("heat") { check_same_bits<float>(Stencil(star<2, 1>, edge::mirror, Diffuse{})); }

TEST_CASE("hotspot") {
  check_same_bits<float>(Stencil(star<2, 1>, edge::clamp, Hotspot{}, random_plate<float>(2)));
}

TEST_CASE("division and square roots in double") {
  check_same_bits<double>(Stencil(star<2, 1>, edge::periodic, Roots{}));
}
