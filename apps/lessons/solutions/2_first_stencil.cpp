// This is Pascal's triangle, modulo 2. Each 1 among the bits of n doubles the count.
#include <bit>
#include <pskel/pskel.hpp>

#include "lessons/lesson.hpp"

int main() {
  pskel::Array<int, 1> line(67);
  line(33) = 1;
  const pskel::Stencil rule(pskel::star<1, 1>, pskel::edge::constant(0),
                            [](pskel::Neighbours<int, 1> u) { return u(-1) ^ u(1); });
  bool always_holds = true;
  for (unsigned step = 1; step <= 32; ++step) {
    rule.run(line, 1);
    for (const int cell : line) std::cout << (cell == 1 ? '#' : ' ');
    std::cout << '\n';
    always_holds = always_holds && pskel::sum(line) == 1 << std::popcount(step);
  }
  lesson::check(always_holds, "after n steps, 2 to the power of n's set bits are 1");
}
