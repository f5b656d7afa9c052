// Poisson's equation on the unit square, by Jacobi, by red-black SOR and by multigrid.
#include <cmath>
#include <functional>
#include <numbers>
#include <pskel/pskel.hpp>
#include <vector>

#include "support/harness.hpp"

namespace {

using pskel::Array, pskel::Neighbours, pskel::View;
using std::numbers::pi;

// The field holds the source, times the square of the spacing.
struct Jacobi {
  PSKEL_FN double operator()(Neighbours<double, 2> u, Neighbours<double, 2> source) const {
    return (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) + source(0, 0)) / 4;
  }
};

// Over-relaxes the cells of one colour of a chessboard.
struct Relax {
  int colour;
  double omega;

  PSKEL_FN double operator()(Neighbours<double, 2> u, Neighbours<double, 2> source) const {
    if ((u.x() + u.y()) % 2 != colour) return u(0, 0);
    return u(0, 0) + omega * (Jacobi{}(u, source) - u(0, 0));
  }
};

struct Hump {
  int intervals;
  double height;

  PSKEL_FN double operator()(int x, int y) const {
    return height * std::sin(pi * x / intervals) * std::sin(pi * y / intervals);
  }
};

struct Distance {
  PSKEL_FN double operator()(double left, double right) const { return std::fabs(left - right); }
};

struct Residual {
  PSKEL_FN double operator()(Neighbours<double, 2> u, Neighbours<double, 2> source) const {
    return 4 * (Jacobi{}(u, source) - u(0, 0));
  }
};

// The coarse grid's source: a weighted mean of the fine residual, for twice the spacing.
struct Restrict {
  View<double, 2> fine;

  PSKEL_FN double operator()(int x, int y) const {
    if (x == 0 || y == 0 || 2 * x + 1 == fine.width() || 2 * y + 1 == fine.height()) return 0;
    const auto row = [&](int at) {
      return fine(2 * x - 1, at) + 2 * fine(2 * x, at) + fine(2 * x + 1, at);
    };
    return (row(2 * y - 1) + 2 * row(2 * y) + row(2 * y + 1)) / 4;
  }
};

// Adds the coarse grid's answer, interpolated between its nodes.
struct Correct {
  View<double, 2> coarse;

  PSKEL_FN double operator()(Neighbours<double, 2> u) const {
    const auto row = [&](int at) { return coarse(u.x() / 2, at) + coarse((u.x() + 1) / 2, at); };
    return u(0, 0) + (row(u.y() / 2) + row((u.y() + 1) / 2)) / 4;
  }
};

struct Level {
  Array<double, 2> u;
  Array<double, 2> source;
  Array<double, 2> residual;

  explicit Level(int n) : u(n + 1, n + 1), source(n + 1, n + 1), residual(n + 1, n + 1) {}
};

void v_cycle(std::span<const Level> levels, const pskel::RunOptions& options) {
  using pskel::edge::fixed, pskel::star, pskel::Stencil;
  const auto& [u, source, residual] = levels.front();
  const Stencil smooth(star<2, 1>, fixed, pskel::chain(Relax{0, 1}, Relax{1, 1}), source);
  smooth.run(u, 2, options);
  if (levels.size() == 1) return;

  const Level& coarse = levels[1];
  Stencil(star<2, 1>, fixed, Residual{}, source).apply(u, residual, options);
  pskel::generate(coarse.source, Restrict{residual.view()}, options);
  pskel::generate(coarse.u, Hump{1, 0}, options);
  v_cycle(levels.subspan(1), options);
  Stencil(star<2, 0>, fixed, Correct{coarse.u.view()}).apply(u, u, options);
  smooth.run(u, 2, options);
}

struct Laplacian {
  PSKEL_FN double operator()(Neighbours<double, 2> u) const {
    return 4 * u(0, 0) - u(-1, 0) - u(1, 0) - u(0, -1) - u(0, 1);
  }
};

double largest_distance(const Array<double, 2>& u, Hump hump) {
  const Array<double, 2> other(u.width(), u.height());
  pskel::generate(other, hump, test::on_device());
  pskel::transform(u, other, other, Distance{}, test::on_device());
  return pskel::max(other, test::on_device());
}

Hump source_for(int n) { return {n, 2 * pi * pi / n / n}; }

struct Answer {
  int n;
  double error;
  int sor_steps;
  int jacobi_steps;
};

}  // namespace

TEST_SUITE_BEGIN("recipes");

TEST_CASE("Poisson's equation by Jacobi and by SOR") {
  const pskel::RunOptions options = test::on_device();
  for (const auto [n, error, sor_steps, jacobi_steps] :
       {Answer{16, 3.22e-3, 77, 1222}, {32, 8.04e-4, 151, 4621}, {64, 2.01e-4, 293, 17350}}) {
    CAPTURE(n);
    const Array<double, 2> u(n + 1, n + 1);
    const Array<double, 2> source(n + 1, n + 1);
    pskel::generate(source, source_for(n), options);

    const double omega = 2 / (1 + std::sin(pi / n));
    const pskel::Stencil sor(pskel::star<2, 1>, pskel::edge::fixed,
                             pskel::chain(Relax{0, omega}, Relax{1, omega}), source);
    const pskel::Converge goal{.tolerance = 1e-12, .max_steps = 100'000, .check_every = 1};
    const pskel::Report report = sor.run_until(u, goal, options);
    CHECK(report.converged);
    CHECK(std::abs(report.steps - sor_steps) <= 2);
    CHECK(largest_distance(u, {n, 1}) / error == doctest::Approx(1).epsilon(0.001));

    const Array<double, 2> v(n + 1, n + 1);
    const pskel::Stencil jacobi(pskel::star<2, 1>, pskel::edge::fixed, Jacobi{}, source);
    CHECK(std::abs(jacobi.run_until(v, goal, options).steps - jacobi_steps) <= 2);
    CHECK(largest_distance(v, {n, 1}) / error == doctest::Approx(1).epsilon(0.001));
  }
}

TEST_CASE("multigrid takes no more cycles on a finer grid, and no grid goes to the host") {
  const pskel::RunOptions options = test::on_device();
  std::vector<int> cycles;
  for (const int n : {64, 256, 1024}) {
    const test::CapturedLog log(pskel::LogLevel::debug);
    std::vector<Level> levels;
    for (int intervals = n; intervals >= 2; intervals /= 2) levels.emplace_back(intervals);
    const Level& finest = levels.front();
    pskel::generate(finest.source, source_for(n), options);

    cycles.push_back(0);
    for (double change = 1; change > 1e-12 && cycles.back() < 100; ++cycles.back()) {
      const Array<double, 2> before = finest.u.clone();
      v_cycle(levels, options);
      pskel::transform(before, finest.u, before, Distance{}, options);
      change = pskel::max(before, options);
    }
    CHECK(largest_distance(finest.u, {n, 1}) * n * n ==
          doctest::Approx(pi * pi / 12).epsilon(0.001));

    // Reading a cell brings its grid back, which shows that the log would have shown any other.
    const auto copies = [&] { return test::count_of(log.text(), "from device to host"); };
    CHECK(copies() == 0);
    CHECK(finest.u(n / 2, n / 2) == doctest::Approx(1).epsilon(0.001));
    CHECK(copies() == (options.device == pskel::Device::cuda ? 1 : 0));
  }
  CAPTURE(cycles);
  CHECK((cycles[0] <= 12 && cycles[1] <= cycles[0] && cycles[2] <= cycles[0]));
}

TEST_CASE("conjugate gradients with a multigrid cycle take few steps on any grid") {
  const pskel::RunOptions options = test::on_device();
  for (const int n : {64, 512}) {
    std::vector<Level> levels;
    for (int intervals = n; intervals >= 2; intervals /= 2) levels.emplace_back(intervals);
    const Array<double, 2> u(n + 1, n + 1);
    Array<double, 2> source(n + 1, n + 1);
    source(n / 3, n / 4) = 1;

    const auto multigrid = [&](const Array<double, 2>& residual, const Array<double, 2>& out) {
      levels.front().source = residual;
      levels.front().u = out;
      v_cycle(levels, options);
    };
    const pskel::Stencil laplacian(pskel::star<2, 1>, pskel::edge::fixed, Laplacian{});
    const pskel::Report report = laplacian.solve(u, source, {1e-12, 100}, multigrid, options);
    CHECK((report.converged && report.steps <= 10));
    CHECK(std::abs(4 * u(9, 9) - u(8, 9) - u(10, 9) - u(9, 8) - u(9, 10)) < 1e-12);
  }
}
