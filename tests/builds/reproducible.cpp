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

// `make_stencil` takes a way to lay its fields out.
template <class T, class MakeStencil>
void check_same_bits(const MakeStencil& make_stencil) {
  auto stencil = make_stencil(InOneProcess{});
  using detail::EngineKind;
  constexpr int steps = 53;
  const Array<T, 2> expected = random_plate<T>(1);
  stencil.run(expected, steps, {.device = Device::sequential});
#ifdef PSKEL_HAS_MPI
  for (std::uint32_t seed = 0; way() == Way::ranks && seed < 28; seed += 7) {
    const AmongRanks lay{seed};
    const auto actual = lay(random_plate<T>(1));
    make_stencil(lay).run(actual, steps, on_device());
    require_equal(expected, actual);
  }
  if (way() == Way::ranks) return;
#endif
  const bool on_gpu = device() == Device::cuda;
  for (const double part : {0.1, 0.4, 0.9}) {
    if (!on_gpu) break;
    const auto cap =
        static_cast<std::size_t>(part * 2 * sizeof(T) * static_cast<double>(expected.size()));
    const Array<T, 2> streamed = random_plate<T>(1);
    const Array<T, 2> shared = random_plate<T>(1);
    CHECK(stencil.run(streamed, steps, RunOptions{.device = Device::cuda, .device_memory = cap})
              .engine == "slabs");
    stencil.run(shared, steps, RunOptions{.device = Device::hybrid, .gpu_share = part});
    require_equal(expected, streamed);
    require_equal(expected, shared);
  }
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

TEST_CASE("heat") {
  check_same_bits<float>([](auto /*lay*/) { return Stencil(star<2, 1>, edge::mirror, Diffuse{}); });
}

TEST_CASE("hotspot") {
  check_same_bits<float>([](auto lay) {
    return Stencil(star<2, 1>, edge::clamp, Hotspot{}, lay(random_plate<float>(2)));
  });
}

TEST_CASE("division and square roots in double") {
  check_same_bits<double>(
      [](auto /*lay*/) { return Stencil(star<2, 1>, edge::periodic, Roots{}); });
}
