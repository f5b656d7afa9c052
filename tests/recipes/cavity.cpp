// A pulse rings in a metal box: Maxwell's equations on Yee's grid.
#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <pskel/pskel.hpp>
#include <vector>

#include "support/harness.hpp"

namespace {

using pskel::Neighbours;
using std::numbers::pi;

constexpr float courant = 0.5F;  // How many cells light crosses in a step.

struct Fields {
  float ez;
  float hx;
  float hy;
};

struct Magnetic {
  PSKEL_FN Fields operator()(Neighbours<Fields, 2> u) const {
    const auto [ez, hx, hy] = u(0, 0);
    return {ez, hx - courant * (u(0, 1).ez - ez), hy + courant * (u(1, 0).ez - ez)};
  }
};

// Metal lies along x = 0 and y = 0. The constant boundary is the metal on the far sides.
struct Electric {
  pskel::Position<2> antenna;

  PSKEL_FN Fields operator()(Neighbours<Fields, 2> u) const {
    const auto [ez, hx, hy] = u(0, 0);
    if (u.x() == 0 || u.y() == 0) return {0, hx, hy};
    const float time = static_cast<float>(u.step() - 80) / 20;
    const bool is_antenna = u.x() == antenna.x && u.y() == antenna.y;
    const float pulse = is_antenna ? time * std::exp(-time * time) : 0;
    return {ez + courant * (hy - u(-1, 0).hy - hx + u(0, -1).hx) + pulse, hx, hy};
  }
};

// How strong a frequency is in the trace, in cycles a step. The window keeps peaks apart.
double strength(const std::vector<Fields>& trace, double frequency) {
  std::complex<double> total;
  for (std::size_t step = 0; step < trace.size(); ++step) {
    const auto time = static_cast<double>(step);
    const double window = 1 - std::cos(2 * pi * time / static_cast<double>(trace.size()));
    total += window * trace[step].ez * std::polar(1.0, 2 * pi * frequency * time);
  }
  return std::abs(total);
}

double lowest_resonance(const std::vector<Fields>& trace) {
  constexpr double spacing = 1e-5;
  std::vector<double> spectrum(2000);
  for (int n = 0; n < std::ssize(spectrum); ++n) spectrum[n] = strength(trace, n * spacing);
  const double loud = *std::ranges::max_element(spectrum) / 10;
  int peak = 0;
  while (spectrum.at(peak) < loud || spectrum.at(peak + 1) > spectrum.at(peak)) ++peak;
  return peak * spacing;
}

}  // namespace

TEST_SUITE_BEGIN("recipes");

TEST_CASE("a metal cavity rings at its lowest resonance") {
  const pskel::RunOptions options = test::on_device();
  using pskel::in_place, pskel::stage, pskel::star_reach;
  const pskel::Array<Fields, 2> cavity(50, 30);
  const pskel::Stencil maxwell(
      pskel::star<2, 1>, pskel::edge::constant(Fields{}),
      pskel::chain(stage(star_reach<0, 1, 0, 1>, Magnetic{}, in_place<&Fields::hx, &Fields::hy>),
                   stage(star_reach<-1, 0, -1, 0>, Electric{{17, 11}}, in_place<&Fields::ez>)));
  pskel::Probes<Fields, 2> receivers({{31, 19}});
  maxwell.run(cavity, 4000, receivers, options);
  const std::vector<Fields>& trace = receivers.trace(0);

  REQUIRE(trace.size() == 4000);
  const double theory = courant / 2 * std::hypot(1.0 / 50, 1.0 / 30);
  CHECK(std::fabs(lowest_resonance(trace) / theory - 1) < 0.01);
}
