// What the apps share, where no run of an app could show it.
#include <set>

#include "support/facts.hpp"
#include "support/harness.hpp"
#include "support/lettering.hpp"
#include "support/state.hpp"

using namespace pskel;
using namespace test;

namespace {

// The pixels of a label, row after row, with # for ink.
std::string dots_of(const std::string& label, int width, int height, app::Spot centre) {
  constexpr Rgb8 ink{255, 255, 255};
  app::Picture picture(width, height);
  app::draw_label(picture, centre, label, 1, ink);
  std::string dots;
  for (const Rgb8 pixel : picture) dots += pixel == ink ? '#' : '.';
  return dots;
}

}  // namespace

TEST_SUITE_BEGIN("app support");

TEST_CASE("every printable ASCII letter is drawn, in a shape of its own") {
  std::set<std::string> drawings;
  for (char letter = ' '; letter <= '~'; ++letter) {
    INFO("the letter ", letter);
    const std::string dots = dots_of({letter}, 16, 16, {8, 8});
    CHECK(holds(dots, "#") == (letter != ' '));
    if (letter != '|') CHECK(drawings.insert(dots).second);  // The bar looks like a small L.
  }
}

TEST_CASE("a label is centred, and cut off at the picture's edges") {
  CHECK(dots_of("H", 7, 7, {3, 3}) == "#..#...#..#...#..#...####...#..#...#..#...#..#...");
  CHECK(dots_of("H", 3, 1, {2, 0}) == "###");
  CHECK(dots_of("H", 3, 1, {-50, 50}) == "...");
  CHECK_REFUSED(Error, "is not printable ASCII", dots_of("\xC3\xA9", 16, 16, {8, 8}));
}

TEST_CASE("a checkpoint's parameters are written as the first release wrote them") {
  app::Facts facts;
  facts.add_text("rule", "B3/S23").add_count("side", 100000);
  facts.add_number("a", 5).add_number("b", 0.0001).add_number("c", 100000).add_number("d", 0.2);
  CHECK(facts.checkpoint_parameters() ==
        R"({"rule": "B3/S23", "side": 100000, "a": 5, "b": 1e-04, "c": 1e+05, "d": 0.2})");
}

TEST_CASE("a file's fingerprint is the CRC-32 of its bytes, however many pieces they come in") {
  const ScratchFolder folder;
  write_file("digits", "123456789");
  CHECK(app::file_fingerprint("digits") == std::to_string(0xCBF43926));
  for (const std::size_t length : {0, 1 << 20, (2 << 20) + 1}) {
    const std::string bytes(length, 'x');
    write_file("long", bytes);
    CHECK(app::file_fingerprint("long") == app::fingerprint(std::as_bytes(std::span(bytes))));
  }
}
