#include <numbers>

#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("apps");

TEST_CASE("pskel-heat takes each boundary") {
  const ScratchFolder folder;
  save("in.npy", array_of<float>({8, 4, 0, 0, 0, 0, 24, 0, 0}, 3, 3));
  const auto corner_after = [](const std::string& boundary) {
    const std::string out = succeed(
        "heat --input in.npy --steps 1 --alpha 0.25 --output out.npy --boundary " + boundary);
    CHECK(out.starts_with(to_string(device())));
    return load<float, 2>("out.npy").get(0, 0);
  };
  CHECK(corner_after("clamp") == 5);
  CHECK(corner_after("reflect") == 5);
  CHECK(corner_after("mirror") == 2);
  CHECK(corner_after("periodic") == 7);
  CHECK(corner_after("fixed") == 8);
  CHECK(corner_after("constant") == 1);
  CHECK(corner_after("constant=10") == 6);
}

TEST_CASE("pskel-heat gives a wave's exact decay, in each rank") {
  const ScratchFolder folder;
  const auto check_decay = []<int Rank>(Array<float, Rank> wave) {
    const std::array extents{wave.width(), wave.height(), wave.depth()};
    double factor = 1;
    wave.fill(1);
    for (int axis = 0, stride = 1; axis < Rank; stride *= extents[axis++]) {
      const double angle = 2 * std::numbers::pi / extents[axis];
      factor -= 0.125 * (2 - 2 * std::cos(angle));
      for (int index = 0; index < wave.size(); ++index) {
        const int position = index / stride;
        wave.data()[index] *= static_cast<float>(std::cos(angle * position));
      }
    }
    save("in.npy", wave);
    succeed("heat --input in.npy --alpha 0.125 --steps 101 --boundary periodic --output out.npy");
    for (float& cell : wave) cell *= static_cast<float>(std::pow(factor, 101));
    const double error = largest_difference(load<float, Rank>("out.npy"), wave);
    MESSAGE("rank ", Rank, ": error ", error, " in a wave of ", std::pow(factor, 101));
    CHECK(inspect("out.npy").rank() == Rank);
    CHECK(error < 2e-6);
  };
  check_decay(Array<float, 1>(50));
  check_decay(Array<float, 2>(40, 30));
  check_decay(Array<float, 3>(36, 30, 24));
}

TEST_CASE("pskel-heat converts files, and changes no value") {
  const ScratchFolder folder;
  const auto convert = [](const std::string& from, const std::string& to) {
    succeed("heat --steps 0 --input " + from + " --output " + to);
  };
  const Array<double, 3> volume = array_of<double>({0.1, 1.0 / 3, -1e300, 5e-324, 7, 8}, 1, 2, 3);
  save("volume.npy", volume);
  convert("volume.npy", "volume.csv");
  convert("volume.csv", "volume.txt");
  convert("volume.txt", "back.npy");
  CHECK(read_file("back.npy") == read_file("volume.npy"));
  convert("volume.txt", "volume.vti");
  save("direct.vti", volume);
  CHECK(read_file("volume.vti") == read_file("direct.vti"));

  save("large.npy", array_of<std::int64_t>({9'007'199'254'740'993, -1}, 2));
  convert("large.npy", "large.txt");
  CHECK(read_file("large.txt") == "9007199254740993\n-1\n");

  const std::vector<Rgb8> pixels{{255, 0, 0}, {9, 9, 9}};
  save("colour.png", array_of(pixels, 2, 1));
  convert("colour.png", "colour.ppm");
  CHECK((cells_of(load<Rgb8, 2>("colour.ppm")) == pixels));
  convert("colour.png", "grey.csv");
  CHECK(read_file("grey.csv") == "76,9\n");
}

TEST_CASE("pskel-heat draws its scene at any size, and reads images") {
  const ScratchFolder folder;
  CHECK(holds(succeed("heat --size 64x48 --steps 5"), "wrote heat.png"));
  succeed("heat --input heat.png --steps 0 --output copy.npy");
  const Array<float, 2> picture = load<float, 2>("copy.npy");
  CHECK(std::vector{picture.width(), picture.height()} == std::vector{64, 48});
  CHECK(std::ranges::max(picture) - std::ranges::min(picture) > 200);
  CHECK(holds(succeed("heat --size 1x1 --steps 3"), "3 steps"));

  succeed("heat --size 500 --steps 5 --output rod.png");
  CHECK(inspect("rod.png").height() > 100);
  succeed("heat --size 40x30x20 --steps 2 --output block.png");
  CHECK(inspect("block.png").height() == 30);
}

TEST_CASE("pskel-heat refuses bad input in one line") {
  const ScratchFolder folder;
  write_file("damaged.png", "\x89PNG\r\n");
  check_refusal("heat --stpes 5", "--stpes");
  check_refusal("heat --steps -1", "--steps: '-1' is not a whole number");
  check_refusal("heat --steps 1e3", "--steps");
  check_refusal("heat --size 64x", "'64x' is not a size");
  check_refusal("heat --size 0x5", "is not a size");
  check_refusal("heat --size 2000000000x2000000", "cannot allocate");
  check_refusal("heat --size 4x4 --input damaged.png", "excludes");
  check_refusal("heat --boundary open", "choose clamp, periodic");
  check_refusal("heat --alpha 0.3", "stable only from 0 to 0.25");
  check_refusal("heat --size 9 --alpha 0.51", "stable only from 0 to 0.5 in 1D");
  check_refusal("heat --size 9x9x9 --alpha 0.2", "stable only from 0 to 0.166667 in 3D");
  check_refusal("heat --size 9x9x9 --steps 999999999999 --output block.pgm", "cannot hold");
  check_refusal("heat --device abacus", "there is no device 'abacus'");
  check_refusal("heat --input absent.npy", "cannot load 'absent.npy'");
  check_refusal("heat --input damaged.png", "cannot load 'damaged.png'");
  check_refusal("heat --steps 999999999999 --output absent/heat.png", "cannot save");
  const Variable hidden("CUDA_VISIBLE_DEVICES", "");
  check_refusal("heat --size 4x4 --device cuda", "cannot run on cuda");
}
