// The grid covers an eighth of the ball. The test goes into the functor that `generate` calls.
#include <cmath>
#include <numbers>
#include <pskel/pskel.hpp>

#include "lessons/lesson.hpp"

int main() {
  constexpr int side = 200;
  const pskel::Array<std::uint8_t, 3> inside(side, side, side);
  pskel::generate(inside,
                  [](int x, int y, int z) { return std::hypot(x + 0.5, y + 0.5, z + 0.5) < side; });
  const double volume = 8.0 * pskel::sum(inside) / inside.size();
  lesson::check(std::abs(volume - 4 * std::numbers::pi / 3) < 1e-3, "the volume is 4 pi / 3");
}
