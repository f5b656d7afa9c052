// The damage moves in by the radius at each step. One owner and one round are enough to see it.
#include <algorithm>
#include <pskel/pskel.hpp>

#include "lessons/lesson.hpp"

int main() {
  constexpr int owned = 50;
  const pskel::Stencil stir(
      pskel::star<1, 2>, pskel::edge::clamp,
      [](pskel::Neighbours<unsigned, 1> u) { return 3 * u(-2) + 5 * u(0) + 7 * u(2); });
  const auto after_a_round = [&](int halo) {
    const pskel::Array<unsigned, 1> line(owned + halo);
    pskel::generate(line, [](int x) { return x * x + 1U; });
    stir.run(line, 6);
    return std::vector(line.begin(), line.begin() + owned);
  };
  int halo = 0;
  while (after_a_round(halo) != after_a_round(owned)) ++halo;
  lesson::check(halo == 12, "the halo needs the radius times the steps: 12 cells");
}
