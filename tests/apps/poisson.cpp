#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("apps");

// The five-point rule is exact for this solution, so any error is the solver's.
TEST_CASE("pskel-poisson finds an exact solution, on any size of grid") {
  const ScratchFolder folder;
  for (const int side : {3, 4, 17, 50, 100}) {
    CAPTURE(side);
    Array<double, 2> source(side, side);
    Array<double, 2> exact(side, side);
    for (int row = 0; row < side; ++row) {
      for (int column = 0; column < side; ++column) {
        const double x = column / (side - 1.0);
        const double y = row / (side - 1.0);
        exact(column, row) = (x - x * x * x) * (y - y * y);
        source(column, row) = 6 * x * (y - y * y) + 2 * (x - x * x * x);
      }
    }
    save("source.npy", source);
    const std::string json =
        succeed("poisson --input source.npy --steps 14 --tolerance 1e-10 --output u.npy --json");
    CHECK(number_in(json, {"multigrid", "residual"}) <= 1e-10);
    CHECK(largest_difference(load<double, 2>("u.npy"), exact) < 1e-11);
  }
}

TEST_CASE("all three methods reach the built-in solution, to second order") {
  const ScratchFolder folder;
  const std::string coarse = succeed("poisson --size 17 --steps 9999 --json --output u.npy");
  const std::string fine = succeed("poisson --size 33 --steps 9999 --json --output u.npy");
  for (const std::string method : {"jacobi", "sor", "multigrid"}) {
    const double error = number_in(fine, {method, "error"});
    MESSAGE(method, ": error ", error, " after ", number_in(fine, {method, "steps"}), " steps");
    CHECK(error < 0.01);
    CHECK(number_in(coarse, {method, "error"}) / error == doctest::Approx(4).epsilon(0.1));
  }
  CHECK(number_in(fine, {"jacobi", "steps"}) > 10 * number_in(fine, {"sor", "steps"}));
  CHECK(number_in(fine, {"sor", "steps"}) > 10 * number_in(fine, {"multigrid", "steps"}));
  CHECK(number_in(fine, {"steps"}) == number_in(fine, {"jacobi", "steps"}));
  CHECK(holds(fine, R"("converged": true, "residual": null)"));
}

TEST_CASE("pskel-poisson refuses bad input in one line") {
  const ScratchFolder folder;
  write_file("oblong.txt", "1 2 3 4\n1 2 3 4\n1 2 3 4\n");
  check_refusal("poisson --size 2", "a square of at least 3 a side");
  check_refusal("poisson --input oblong.txt", "4 x 3 is no square");
  check_refusal("poisson --tolerance=-1", "must not be negative");
}
