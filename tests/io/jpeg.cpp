// JPEG.
#include <algorithm>
#include <cmath>

#include "io/files.hpp"

using namespace pskel;
using namespace test;

namespace {

Array<Rgb8, 2> gradient(int width, int height) {
  Array<Rgb8, 2> picture(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      picture(x, y) = {static_cast<std::uint8_t>(255 * x / width),
                       static_cast<std::uint8_t>(255 * y / height), 60};
    }
  }
  return picture;
}

}  // namespace

TEST_SUITE_BEGIN("files");

TEST_CASE("a JPEG keeps a smooth picture to within a few levels") {
  const ScratchFolder folder;
  const Array<Rgb8, 2> picture = gradient(901, 603);
  save("a photo.JPG", picture);
  const Array<Rgb8, 2> loaded = load<Rgb8, 2>("a photo.JPG");
  REQUIRE(extents_of(loaded) == extents_of(picture));
  CHECK(std::ranges::equal(loaded, picture, [](Rgb8 a, Rgb8 b) {
    return std::max({abs(a.red - b.red), abs(a.green - b.green), abs(a.blue - b.blue)}) <= 4;
  }));
  save("white.jpeg", array_of<std::uint8_t>({255, 255, 255}, 3, 1));
  CHECK(cells_of(load<int, 1>("white.jpeg")) == std::vector{255, 255, 255});
}

TEST_CASE("a damaged JPEG is refused, and not padded") {
  const ScratchFolder folder;
  save("whole.jpg", gradient(40, 24));
  const std::string whole = read_file("whole.jpg");
  for (std::size_t length = 0; length < whole.size(); ++length) {
    check_unreadable("cut.jpg", whole.substr(0, length), "");
  }
  const std::string end_marker = "\xFF\xD9";
  check_unreadable("closed.jpg", whole.substr(0, whole.size() - 30) + end_marker,
                   "bad JPEG data: Corrupt JPEG data: premature end");
  save("other.png", gradient(4, 4));
  check_unreadable("other.jpg", read_file("other.png"), "bad JPEG data: Not a JPEG file");

  const auto with_frame = [&](std::size_t at, std::string_view bytes) {
    std::string changed = whole;
    std::ranges::copy(bytes, &changed.at(whole.find("\xFF\xC0") + at));
    return changed;
  };
  check_unreadable("arithmetic.jpg", with_frame(1, "\xC9"), "it is arithmetic-coded");
  const CapturedLog log(LogLevel::debug);
  check_unreadable("vast.jpg", with_frame(5, "\xEA\x60\xEA\x60"),
                   "it ends too soon: its header promises 60000 x 60000");
  CHECK(log.text().empty());
}
