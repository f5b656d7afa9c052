#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("apps");

TEST_CASE("the cavity's lid drags the top row, and its profiles are cut from its planes") {
  const ScratchFolder folder;
  succeed("cavity --size 17 --steps 200 --output flow.npy --profiles lines.npy");
  const Array<float, 3> flow = load<float, 3>("flow.npy");
  const Array<float, 2> lines = load<float, 2>("lines.npy");
  CHECK(flow(8, 16, 0) > 0.5);
  CHECK(flow(8, 5, 0) < 0);
  for (int cell = 0; cell < 17; ++cell) {
    CHECK(lines(1, cell + 1) == flow(8, cell, 0));
    CHECK(lines(2, cell + 1) == flow(cell, 8, 1));
  }
}

TEST_CASE("pskel-cavity refuses bad input in one line") {
  const ScratchFolder folder;
  check_refusal("cavity --size 64 --reynolds 1000", "stable only from 0.64 to 640 on a side of 64");
  check_refusal("cavity --size 64x32", "a square");
  check_refusal("cavity --steps 999999999999 --profiles absent/lines.csv", "cannot save");
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("slow apps");

TEST_CASE("the cavity is stable at both limits of the Reynolds number") {
  const ScratchFolder folder;
  for (const std::string words :
       {"--size 8 --reynolds 80", "--size 32 --reynolds 320", "--size 32 --reynolds 0.32"}) {
    INFO(words);
    succeed("cavity --steps 10000 --output flow.npy " + words);
    const Array<float, 3> flow = load<float, 3>("flow.npy");
    CHECK(std::ranges::all_of(flow, [](float speed) { return std::abs(speed) < 1.1; }));
    CHECK(std::ranges::max(flow) > 0.4);
  }
}

TEST_CASE("the cavity's centre lines are those of Ghia, Ghia and Shin") {
  const auto data = data_folder("ghia");
  if (!data) return;
  const ScratchFolder folder;
  succeed("cavity --size 64 --reynolds 100 --steps 6400 --output flow.npy --profiles lines.csv");
  const Array<double, 2> lines = load<double, 2>("lines.csv");
  const auto interpolated = [&](int column, double position) {
    int row = 0;
    while (lines(0, row + 1) < position) ++row;
    const double share = (position - lines(0, row)) / (lines(0, row + 1) - lines(0, row));
    return std::lerp(lines(column, row), lines(column, row + 1), share);
  };
  const Array<double, 2> table = load<double, 2>(*data / "re100.csv");
  REQUIRE(table.height() == 17);
  std::vector<double> ours;
  std::vector<double> published;
  for (int row = 0; row < table.height(); ++row) {
    ours.insert(ours.end(), {interpolated(1, table(0, row)), interpolated(2, table(2, row))});
    published.insert(published.end(), {table(1, row), table(3, row)});
  }
  MESSAGE("error ", largest_difference(ours, published));
  CHECK(largest_difference(ours, published) < 0.02);
}
