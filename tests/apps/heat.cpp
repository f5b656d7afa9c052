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

TEST_CASE("pskel-heat draws its scene at any size, and reads images") {
  const ScratchFolder folder;
  CHECK(holds(succeed("heat --size 64x48 --steps 5"), "wrote heat.png"));
  succeed("heat --input heat.png --steps 0 --output copy.npy");
  const Array<float, 2> picture = load<float, 2>("copy.npy");
  CHECK(std::vector{picture.width(), picture.height()} == std::vector{64, 48});
  CHECK(std::ranges::max(picture) - std::ranges::min(picture) > 200);
  CHECK(holds(succeed("heat --size 1x1 --steps 3"), "3 steps"));
}

TEST_CASE("pskel-heat refuses bad input in one line") {
  const ScratchFolder folder;
  write_file("damaged.png", "\x89PNG\r\n");
  check_refusal("heat --stpes 5", "--stpes");
  check_refusal("heat --steps -1", "--steps: '-1' is not a whole number");
  check_refusal("heat --steps 1e3", "--steps");
  check_refusal("heat --size 64", "'64' is not a size");
  check_refusal("heat --size 0x5", "is not a size");
  check_refusal("heat --size 2000000000x2000000", "cannot allocate");
  check_refusal("heat --size 4x4 --input damaged.png", "excludes");
  check_refusal("heat --boundary open", "choose clamp, periodic");
  check_refusal("heat --alpha 0.3", "stable only from 0 to 0.25");
  check_refusal("heat --device abacus", "there is no device 'abacus'");
  check_refusal("heat --input absent.npy", "cannot load 'absent.npy'");
  check_refusal("heat --input damaged.png", "cannot load 'damaged.png'");
  check_refusal("heat --steps 999999999999 --output absent/heat.png", "cannot save");
  const Variable hidden("CUDA_VISIBLE_DEVICES", "");
  check_refusal("heat --size 4x4 --device cuda", "cannot run on cuda");
}
