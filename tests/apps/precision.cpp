// No app saves cells that have overflowed, or rounds its input.
#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

namespace {

template <class T>
Array<T, 2> square_of(T value) {
  return array_of(std::vector<T>(81, value), 9, 9);
}

}  // namespace

TEST_SUITE_BEGIN("apps");

TEST_CASE("overflow is an error, and replaces no output and no checkpoint") {
  const ScratchFolder folder;
  save("floats.npy", square_of(1e38F));
  save("hot.npy", square_of(3e38F));
  save("doubles.npy", square_of(1.7e308));
  write_file("weights.csv", "1,1,1\n");
  for (const std::string run :
       {"heat --input floats.npy", "heat --input doubles.npy",
        "hotspot --temperature hot.npy --power floats.npy", "filter doubles.npy --mask weights.csv",
        "wave --size 9x9 --boundary constant=3e38"}) {
    check_refusal(run + " --steps 9", "a cell has overflowed");
  }

  succeed("heat --input floats.npy --steps 0 --checkpoint run.state");
  const std::string checkpoint = read_file("run.state");
  check_refusal("heat --input floats.npy --checkpoint run.state --checkpoint-every 2 --resume",
                "by step 2 a cell has overflowed");
  CHECK(read_file("run.state") == checkpoint);

  write_file("hole.txt", "1 2\nnan 4\n");
  check_refusal("heat --input hole.txt", "'hole.txt' holds NaN or infinity");
}

TEST_CASE("pskel-heat and pskel-hotspot compute in doubles where floats would round the input") {
  const ScratchFolder folder;
  const std::vector<double> values{0.1, 1.0 / 3, -1e300, 5e-324};
  save("in.npy", array_of(values, 2, 2));
  save("in.csv", array_of(values, 2, 2));
  for (const std::string run : {"heat --input in.npy", "heat --input in.csv",
                                "hotspot --temperature in.csv --power in.npy"}) {
    for (const std::string flags :
         {" --checkpoint z --overwrite --animate film.png", " --checkpoint z --resume"}) {
      INFO(run, flags);
      succeed(run + flags + " --steps 0 --output out.npy");
      CHECK(cells_of(load<double, 2>("out.npy")) == values);
    }
  }

  // Floats would lose the 1, and with it the whole difference between the cells.
  save("rod.npy", array_of<std::int32_t>({1 << 30, (1 << 30) + 1}, 2));
  succeed("heat --input rod.npy --alpha 0.25 --steps 1 --output out.npy");
  CHECK(cells_of(load<double, 1>("out.npy")) == std::vector{0x1p30 + 0.25, 0x1p30 + 0.75});

  save("floats.npy", square_of(0.1F));
  succeed("heat --input floats.npy --steps 1 --output out.npy");
  CHECK(inspect("out.npy").holds<float>());
}

TEST_CASE("long doubles that a double would round are refused") {
  const ScratchFolder folder;
  save("in.npy", square_of(1.0L / 3));
  for (const std::string run :
       {"heat --input ", "poisson --input ", "filter ", "hotspot --power in.npy --temperature "})
    check_refusal(run + "in.npy", "would be rounded to doubles");
}

TEST_CASE("pskel-gray-scott takes seeds that are beyond the range of floats") {
  const ScratchFolder folder;
  for (const double greatest : {1e-60, 1e60}) {
    save("in.npy", array_of<double>({0, greatest / 2, greatest}, 3, 1));
    succeed("gray-scott --input in.npy --steps 0 --output out.npy");
    CHECK(cells_of(load<float, 2>("out.npy")) == std::vector<float>{0, 0.125, 0.25});
  }
}

TEST_SUITE_END();
