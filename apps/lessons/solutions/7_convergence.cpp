// The steps fall steeply up to the best omega, and rise slowly after it.
#include <cmath>
#include <map>
#include <numbers>
#include <pskel/pskel.hpp>

#include "lessons/lesson.hpp"

namespace {

struct Relax {
  int colour;
  double omega;

  PSKEL_FN double operator()(pskel::Neighbours<double, 2> u) const {
    const double change = (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1)) / 4 - u(0, 0);
    return u(0, 0) + ((u.x() + u.y()) % 2 == colour ? omega * change : 0);
  }
};

}  // namespace

int main() {
  std::map<std::int64_t, double> omega_by_steps;
  for (int hundredths = 150; hundredths <= 198; ++hundredths) {
    const double omega = hundredths / 100.0;
    pskel::Array<double, 2> plate(41, 41);
    for (int x = 0; x < 41; ++x) plate(x, 0) = 1;
    const pskel::Stencil relax(pskel::star<2, 1>, pskel::edge::fixed,
                               pskel::chain(Relax{0, omega}, Relax{1, omega}));
    omega_by_steps[relax.run_until(plate, {1e-10, 10'000, pskel::Norm::max, 1}).steps] = omega;
  }
  const double theory = 2 / (1 + std::sin(std::numbers::pi / 40));
  lesson::check(std::abs(omega_by_steps.begin()->second - theory) < 0.015,
                "the best omega is the theory's 1.86");
}
