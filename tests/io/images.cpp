// PNG, and the colour map.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/harness.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("files");

TEST_CASE("an image holds grey and colour cells of 8 and 16 bits unchanged") {
  const ScratchFolder folder;
  const auto survives = []<class T>(const std::vector<T>& cells) {
    save("image.png", array_of(cells, 1, 2));
    const Array<T, 2> loaded = load<T, 2>("image.png");
    return loaded.height() == 2 && cells_of(loaded) == cells;
  };
  CHECK(survives(std::vector<std::uint8_t>{7, 255}));
  CHECK(survives(std::vector<std::uint16_t>{258, 65535}));
  CHECK(survives(std::vector<Rgb16>{{1, 2, 300}, {4, 5, 6}}));
  CHECK(survives(std::vector<Rgb8>{{255, 0, 0}, {9, 9, 9}}));
  CHECK(cells_of(load<int, 2>("image.png")) == std::vector{76, 9});
}

TEST_CASE("other cells go through a map that grows lighter, over their range or a given one") {
  const ScratchFolder folder;
  Array<float, 1> ramp(16);
  std::iota(ramp.begin(), ramp.end(), -5.0F);
  save("ramp.png", ramp);
  const std::vector<int> lightness = cells_of(load<int, 1>("ramp.png"));
  CHECK(std::ranges::adjacent_find(lightness, std::greater_equal()) == lightness.end());
  CHECK((lightness.front() < 20 && lightness.back() > 235));

  const Array<Rgb8, 1> shades = load<Rgb8, 1>("ramp.png");
  save("odd.png", array_of<float>({-100, 10, NAN, INFINITY}, 4), {-5, 10});
  CHECK((cells_of(load<Rgb8, 1>("odd.png")) ==
         std::vector<Rgb8>{shades(0), shades(15), {0, 255, 255}, shades(15)}));
  CHECK_REFUSED(IoError, "must rise", save("odd.png", ramp, {1, 1}));
}

TEST_CASE("paint gives the colours that save does") {
  const ScratchFolder folder;
  const Array<float, 2> grid = array_of<float>({0, 1, 2, NAN, 7, -3}, 3, 2);
  save("own.png", grid);
  save("given.png", grid, {0, 2});
  const Array<Rgb8, 2> picture = paint(grid);
  CHECK(picture.height() == 2);
  CHECK((cells_of(picture) == cells_of(load<Rgb8, 2>("own.png"))));
  CHECK((cells_of(paint(grid, {0, 2})) == cells_of(load<Rgb8, 2>("given.png"))));
  CHECK((cells_of(paint(array_of<std::uint8_t>({1, 0}, 2))) ==
         std::vector{picture(1, 1), picture(2, 1)}));
  CHECK_REFUSED(Error, "take no colour map", paint(picture));
}

TEST_CASE("a damaged image is refused") {
  const ScratchFolder folder;
  save("whole.png", array_of<std::uint8_t>({1, 2, 3, 4}, 2, 2));
  const std::string whole = read_file("whole.png");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    write_file("cut.png", whole.substr(0, at));
    CHECK_REFUSED(IoError, "cannot load 'cut.png'", load<int, 2>("cut.png"));
  }
  std::string flipped = whole;
  flipped[whole.find("IDAT") + 7] ^= 1;
  write_file("flipped.png", flipped);
  CHECK_REFUSED(IoError, "bad PNG data", load<int, 2>("flipped.png"));
}
