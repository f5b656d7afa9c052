// Lesson 7: iterating to convergence, with red-black stages.
//
// A plate's edge is held at set temperatures. In the end each cell inside is the mean of its four
// neighbours: that is Laplace's equation. We do not know how many steps it takes to get there, so
// we go on until the grid stops changing.
#include <cmath>
#include <pskel/pskel.hpp>

#include "lessons/lesson.hpp"

namespace {

using Plate = pskel::Array<double, 2>;
using Cells = pskel::Neighbours<double, 2>;

constexpr int side = 41;

// A saddle is the mean of its neighbours everywhere. With it on the edge, we know the answer.
double saddle(int x, int y) { return (x * x - y * y) / 1600.0; }

// Jacobi's method replaces every cell with that mean, all at once.
struct Jacobi {
  PSKEL_FN double operator()(Cells u) const {
    return (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1)) / 4;
  }
};

// Using new values at once, as lesson 2's one buffer did, converges faster. But it seems to need a
// fixed order. So colour the grid like a chessboard: red cells have only black neighbours. All the
// red ones can go at once, and then all the black, which see the new red values.
struct Relax {
  int colour;
  double omega;  // Above 1, a cell goes past the mean, where its neighbours are heading anyway.

  PSKEL_FN double operator()(Cells u) const {
    const bool is_due = (u.x() + u.y()) % 2 == colour;
    return is_due ? u(0, 0) + omega * (Jacobi{}(u)-u(0, 0)) : u(0, 0);
  }
};

template <class Functor>
std::int64_t steps_with(const char* name, Functor functor) {
  Plate plate(side, side);
  for (int along = 0; along < side; ++along) {
    for (const int end : {0, side - 1}) {
      plate(along, end) = saddle(along, end);
      plate(end, along) = saddle(end, along);
    }
  }

  // Each check is a reduction, and ends a fused pass. So it is not made at every step.
  const pskel::Report report =
      pskel::Stencil(pskel::star<2, 1>, pskel::edge::fixed, functor)
          .run_until(plate, {.tolerance = 1e-10, .max_steps = 100'000, .check_every = 10});

  // A small change is not a small error: a slow method changes little while it is still far off.
  const double error = std::abs(plate(28, 12) - saddle(28, 12));
  std::cout << name << ": " << report.steps << " steps, and an error of " << error << '\n';
  lesson::check(report.converged && error < 1e-7, "it has found the saddle");
  return report.steps;
}

}  // namespace

int main() {
  // `chain` makes one step of several stages. Each sees what the one before wrote.
  const std::int64_t jacobi = steps_with("Jacobi", Jacobi{});
  const std::int64_t red_black = steps_with("red-black", pskel::chain(Relax{0, 1}, Relax{1, 1}));
  const std::int64_t over = steps_with("over-relaxed", pskel::chain(Relax{0, 1.8}, Relax{1, 1.8}));
  lesson::check(10 * red_black < 6 * jacobi, "red-black needs about half of Jacobi's steps");
  lesson::check(4 * over < red_black, "over-relaxing saves most of the rest");
}

// Exercise: try each omega from 1.50 to 1.98. Which needs the fewest steps? For n cells between the
// edges, theory says 2 / (1 + sin(pi / n)).
