// run_until: where it stops, what it reports, and what it refuses.
#include <cmath>
#include <limits>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

// From 1, step n changes a cell by exactly 2 to the power of -n.
auto halving() { return Stencil(star<1, 1>, edge::clamp, Weights{0, 0, 0.5F, 0}); }

struct Pair {
  int value;
  int calls;
};

struct Count {
  PSKEL_FN Pair operator()(Neighbours<Pair, 1> u) const { return {u(0).value, u(0).calls + 1}; }
};

struct Shrink {
  Args<int> scale;

  PSKEL_FN Pair operator()(Neighbours<Pair, 1> u) const { return {u(0).value / 2, u(0).calls}; }
  PSKEL_FN int change(Pair before, Pair after) const {
    return scale(0) * (after.value - before.value);
  }
};

struct Twins {
  float values[2];
};

struct DiffuseTwins {
  PSKEL_FN Twins operator()(Neighbours<Twins, 1> u) const {
    return {{(u(-1).values[0] + u(1).values[0]) / 4 + u(0).values[0] / 2, 0}};
  }
  PSKEL_FN float change(Twins before, Twins after) const {
    return after.values[0] - before.values[0];
  }
};

}  // namespace

TEST_SUITE_BEGIN("convergence");

TEST_CASE("it stops at the first checked step that is within the tolerance") {
  struct Row {
    Converge goal;
    int steps;
    bool converged;
  };
  const double tenth_change = std::ldexp(1, -10);
  for (const auto& [goal, steps, converged] : {
           Row{{tenth_change, 50, Norm::max, 1}, 10, true},
           {{tenth_change * 0.99, 50, Norm::max, 1}, 11, true},
           {{tenth_change, 50, Norm::max, 4}, 12, true},
           {{tenth_change, 11, Norm::max, 4}, 11, true},
           {{tenth_change, 9, Norm::max, 4}, 9, false},
           {{tenth_change, 120}, 100, true},
           {{tenth_change, INT64_MAX, Norm::max, 7}, 14, true},
           {{0, 30}, 30, false},
       }) {
    CAPTURE(steps);
    Array<float, 1> grid = array_of<float>({0, 1, -0.5F}, 3);
    grid.set_step(3);  // Checks count from the run's start.
    const Report report = halving().run_until(grid, goal, on_device());
    CHECK(report.steps == steps);
    CHECK(report.converged == converged);
    CHECK(report.residual == std::ldexp(1, -steps));
    CHECK(grid.step() == 3 + steps);
    CHECK(grid(1) == std::ldexp(1.0F, -steps));
    CHECK(holds(to_string(report), converged ? "; converged" : "; not converged"));
  }
}

TEST_CASE("a tolerance alone is enough") {
  const Report report =
      halving().run_until(array_of<float>({1}, 1), {.tolerance = 1e-6}, on_device());
  CHECK((report.converged && report.steps == 100));
  CHECK(Converge{}.max_steps == 1'000'000);
}

TEST_CASE("cells that stop changing for want of digits have not converged") {
  const Stencil heat(star<1, 1>, edge::fixed, Weights{0, 0.25F, 0.5F, 0.25F});
  const auto settle = [&](double tolerance, Norm norm, std::int64_t every = 0) {
    Array<float, 1> rod(201);
    rod.fill(300);
    rod(200) = 301;
    RunOptions options = on_device();
    options.every = every;
    if (every > 0) options.observer = [](std::int64_t /*step*/) { return true; };
    return heat.run_until(rod, {.tolerance = tolerance, .norm = norm}, options);
  };
  for (const Report& report :
       {settle(1e-9, Norm::max), settle(1e-9, Norm::rms), settle(1e-9, Norm::max, 100)}) {
    CHECK(!report.converged);
    CHECK(report.steps < 100'000);
    CHECK(holds(report.note, "finer than these cells can show, which is 1.5e-05"));
  }
  CHECK(settle(0, Norm::max).converged);
  CHECK(settle(1e-4, Norm::max).converged);

  Array<Twins, 1> twins(201);
  twins.fill({{300, 0}});
  twins(200) = {{301, 0}};
  const Stencil both(star<1, 1>, edge::fixed, DiffuseTwins{});
  CHECK(holds(both.run_until(twins, {1e-9}, on_device()).note, "which is 1.5e-05"));
}

TEST_CASE("the rms norm is over all the cells") {
  const Array<float, 1> grid = array_of<float>({6, 0, -8, 0}, 4);
  CHECK(halving().run_until(grid, {0, 1, Norm::rms}, on_device()).residual == 2.5);
}

TEST_CASE("no steps measure nothing, and an empty grid has converged") {
  const Report none = halving().run_until(Array<float, 1>(3), {1, 0}, on_device());
  CHECK((none.steps == 0 && !none.converged && std::isnan(none.residual)));
  const Report empty = halving().run_until(Array<float, 1>(), {0, 10}, on_device());
  CHECK((empty.steps == 0 && empty.converged));
}

TEST_CASE("a chain's change is its last stage's, over the whole step") {
  const Args<int> scale(1);
  scale(0) = 3;
  const Stencil stencil(star<1, 0>, edge::clamp, chain(Count{}, Count{}, Shrink{scale}));
  for (const bool checked : {false, true}) {
    const Array<Pair, 1> grid = array_of<Pair>({{64, 0}, {8, 0}}, 2);
    const Report report =
        stencil.run_until(grid, {12, 99, Norm::max, 1}, {.device = device(), .checked = checked});
    CHECK((report.steps == 4 && report.residual == 12));
    CHECK((grid(0).value == 4 && grid(0).calls == 8));
  }
}

TEST_CASE("an unstable time step diverges, and the grid is left at the checked step") {
  Array<float, 2> plate(70, 50);
  plate(30, 20) = 1;
  const Stencil heat(star<2, 1>, edge::clamp, Diffuse{0.5F});
  CHECK_REFUSED(DivergedError, "at step 100 is NaN or infinite",
                heat.run_until(plate, {1e-6, 1000}, on_device()));
  CHECK(plate.step() == 100);
  CHECK_REFUSED(DivergedError, "step 107, step 7 of this run,",
                heat.run_until(plate, {1e-6, 7}, on_device()));
}

TEST_CASE("one bad cell among many is found, under either norm") {
  for (const float bad : {not_a_number, infinity}) {
    for (const int where : {0, 54'321, 99'999}) {
      for (const Norm norm : {Norm::max, Norm::rms}) {
        Array<float, 1> grid(100'000);
        grid(where) = bad;
        try {
          halving().run_until(grid, {infinity, 9, norm, 2}, on_device());
          FAIL("it did not throw");
        } catch (const DivergedError& error) {
          CHECK(error.step() == 2);
        }
      }
    }
  }
}

TEST_CASE("an observer does not move the checks") {
  std::vector<std::int64_t> seen;
  RunOptions options = on_device();
  options.every = 3;
  options.observer = [&](std::int64_t step) { return seen.push_back(step), true; };
  const Converge goal{std::ldexp(1, -10), 50, Norm::max, 4};
  CHECK(halving().run_until(array_of<float>({1}, 1), goal, options).converged);
  CHECK(seen == std::vector<std::int64_t>{3, 6, 9, 12});

  options.observer = [](std::int64_t step) { return step < 6; };
  const Report stopped = halving().run_until(array_of<float>({1}, 1), goal, options);
  CHECK((stopped.steps == 6 && !stopped.converged && stopped.residual == std::ldexp(1, -4)));
}

TEST_CASE("a goal that makes no sense is refused") {
  const Array<float, 1> grid = array_of<float>({1}, 1);
  const auto attempt = [&](Converge goal) { halving().run_until(grid, goal, on_device()); };
  CHECK_REFUSED(Error, "tolerance must be 0 or more, not -1", attempt({-1, 10}));
  CHECK_REFUSED(Error, "tolerance must be 0 or more, not nan", attempt({not_a_number, 10}));
  CHECK_REFUSED(Error, "max_steps must be 0 or more", attempt({1, -1}));
  CHECK_REFUSED(Error, "check_every must be 1 or more", attempt({1, 10, Norm::max, 0}));
  CHECK((grid(0) == 1 && grid.step() == 0));
}
