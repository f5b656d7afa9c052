// The temperature falls in a straight line between the two baths, which lie ten cells apart.
#include <cmath>
#include <pskel/pskel.hpp>

#include "lessons/lesson.hpp"

int main() {
  pskel::Boundary<double, 2> walls(pskel::edge::periodic);
  walls.set(pskel::Face::y_low, pskel::edge::constant(100));
  walls.set(pskel::Face::y_high, pskel::edge::constant(0));
  const auto mean = [](pskel::Neighbours<double, 2> u) {
    return (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1)) / 4;
  };
  const pskel::Array<double, 2> pipe(16, 9);
  pskel::Stencil(pskel::star<2, 1>, walls, mean).run(pipe, 2000);

  double error = 0;
  for (int y = 0; y < pipe.height(); ++y) error += std::abs(pipe(0, y) - (90 - 10 * y));
  lesson::check(error < 1e-9, "the rows settle at 90, 80 and so on down to 10");
}
