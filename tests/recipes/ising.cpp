// A magnet at a temperature: the Ising model, by Metropolis's rule on a chessboard.
#include <cmath>
#include <cstdint>
#include <pskel/pskel.hpp>

#include "support/harness.hpp"

namespace {

using Spin = std::int8_t;

struct Flip {
  int colour;
  float chance;  // Of a flip against three of the four neighbours: exp(-4 / T).

  PSKEL_FN Spin operator()(pskel::Neighbours<Spin, 2> u) const {
    const int agreement = u(0, 0) * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1));
    const float odds = agreement <= 0 ? 1 : agreement == 2 ? chance : chance * chance;
    const bool flips = (u.x() + u.y()) % 2 == colour && u.random(2024) < odds;
    return static_cast<Spin>(flips ? -u(0, 0) : u(0, 0));
  }
};

double mean_magnetisation(pskel::Array<Spin, 2> spins, pskel::Device device) {
  const float chance = std::exp(-4 / 2.0F);
  const pskel::Stencil sweep(pskel::star<2, 1>, pskel::edge::periodic,
                             pskel::chain(Flip{0, chance}, Flip{1, chance}));
  spins.fill(1);
  sweep.run(spins, 200, {.device = device});

  std::int64_t total = 0;
  const auto measure = [&](std::int64_t /*step*/) {
    total += pskel::sum(spins, {.device = device});
    return true;
  };
  sweep.run(spins, 1000, {.device = device, .every = 1, .observer = measure});
  return static_cast<double>(total) / 1000 / static_cast<double>(spins.size());
}

}  // namespace

TEST_SUITE_BEGIN("recipes");

TEST_CASE("the Ising model has Onsager's magnetisation, and the same spins on every device") {
  const pskel::Array<Spin, 2> spins(128, 128);
  const double magnetisation = mean_magnetisation(spins, test::device());
  CHECK(std::fabs(magnetisation - 0.9113) < 0.01);
  if (test::device() == pskel::Device::sequential) return;

  const pskel::Array<Spin, 2> defined(128, 128);
  CHECK(magnetisation == mean_magnetisation(defined, pskel::Device::sequential));
  CHECK(test::cells_of(spins) == test::cells_of(defined));
}
