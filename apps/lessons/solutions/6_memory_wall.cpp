// The ridge is at 10 operations a byte. One step does 7 for 16 bytes, and n steps do 7 n.
#include <cmath>
#include <pskel/pskel.hpp>

#include "lessons/lesson.hpp"

int main() {
  const pskel::Stencil heat(
      pskel::star<2, 1>, pskel::edge::clamp, [](pskel::Neighbours<double, 2> u) {
        return u(0, 0) + 0.2 * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0));
      });
  const double bytes = heat.plan(pskel::Array<double, 2>(100, 100), 1).bytes_per_cell_step;
  const double ridge = 30'000.0 / 3000;
  lesson::check(std::ceil(ridge * bytes / 7) == 23, "it takes 23 steps a pass");
}
