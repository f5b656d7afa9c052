#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("apps");

TEST_CASE("pskel-gray-scott agrees with a plain loop") {
  const ScratchFolder folder;
  constexpr int width = 40;
  constexpr int height = 28;
  Array<double, 2> u(width, height);
  Array<double, 2> v(width, height);
  u.fill(1);
  for (int cell = 0; cell < 80; ++cell) {
    u(cell % 10, cell / 10) = 0.5;
    v(cell % 10, cell / 10) = 0.25;
  }
  save("seeds.csv", v);
  for (int step = 0; step < 300; ++step) {
    const Array<double, 2> old_u = u.clone();
    const Array<double, 2> old_v = v.clone();
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const auto laplacian = [&](const Array<double, 2>& c) {
          return c((x + 1) % width, y) + c((x + width - 1) % width, y) + c(x, (y + 1) % height) +
                 c(x, (y + height - 1) % height) - 4 * c(x, y);
        };
        const double reaction = old_u(x, y) * old_v(x, y) * old_v(x, y);
        u(x, y) += 0.16 * laplacian(old_u) - reaction + 0.029 * (1 - old_u(x, y));
        v(x, y) += 0.08 * laplacian(old_v) + reaction - (0.029 + 0.057) * old_v(x, y);
      }
    }
  }
  CHECK(std::ranges::max(v) > 0.2);
  for (const std::string rates : {"--preset maze", "--feed 0.029 --kill 0.057"}) {
    succeed("gray-scott --input seeds.csv --steps 300 --output out.npy " + rates);
    const double error = largest_difference(load<double, 2>("out.npy"), v);
    MESSAGE("error ", error);
    CHECK(error < 2e-5);
  }
}

TEST_CASE("pskel-gray-scott refuses bad input in one line") {
  const ScratchFolder folder;
  write_file("seeds.txt", "1 -1\n");
  check_refusal("gray-scott --preset zebra", "choose coral, maze");
  check_refusal("gray-scott --feed 0.5", "--feed is stable only from 0 to 0.1");
  check_refusal("gray-scott --kill 0", "--kill is stable only from 0.03 to 0.1");
  check_refusal("gray-scott --boundary constant=9", "stable only from 0 to 0.25");
  check_refusal("gray-scott --input seeds.txt", "not negative");
}

TEST_CASE("each preset grows a pattern, and the limits are stable" *
          doctest::test_suite("slow apps")) {
  const ScratchFolder folder;
  const auto after = [](const std::string& words) {
    succeed("gray-scott --size 96x96 --steps 3000 --output out.npy " + words);
    return load<float, 2>("out.npy");
  };
  for (const std::string preset : {"coral", "maze", "spots", "worms", "holes", "waves"}) {
    INFO(preset);
    const auto [least, most] = std::ranges::minmax(after("--preset " + preset));
    CHECK(most - least > 0.1);
  }
  for (const std::string rates :
       {"--feed 0 --kill 0.03", "--feed 0.1 --kill 0.03", "--feed 0.1 --kill 0.1"}) {
    INFO(rates);
    CHECK(std::ranges::all_of(after(rates + " --boundary constant=0.25"),
                              [](float v) { return v >= 0 && v < 2; }));
  }
}
