// PGM and PPM.
#include <cmath>

#include "io/files.hpp"

using namespace pskel;
using namespace test;
using namespace std::string_literals;

namespace {

std::vector<int> samples_in(const std::string& bytes) {
  write_file("image.PGM", bytes);
  return cells_of(load<int, 2>("image.PGM"));
}

}  // namespace

TEST_SUITE_BEGIN("files");

TEST_CASE("one space ends a PGM header, though the pixels look like spaces") {
  const ScratchFolder folder;
  CHECK(samples_in("P5\n2\n1\n255\n\x0A\x20") == std::vector{10, 32});
  CHECK(samples_in("P5 1 1 65535\n\1\2") == std::vector{258});
  CHECK(samples_in("P5 2 1 255\r\n#") == std::vector{10, 35});
  CHECK(samples_in("P5\r\n2 1\r\n255\r\n\1\2") == std::vector{1, 2});
  CHECK(samples_in("P5#a\n2 #b\n1 255#c\n\1\2") == std::vector{1, 2});
}

TEST_CASE("a decimal PGM reads the same however it was saved, and is not scaled") {
  const ScratchFolder folder;
  for (const std::string& form : saved_forms("P2\n# a comment\n3 2\n1000\n0 1 2\n300 4 1000\n")) {
    CHECK(samples_in(form) == std::vector{0, 1, 2, 300, 4, 1000});
  }
  write_file("colour.ppm", "P3 2 1 9 1 2 3 4 5 6");
  CHECK((cells_of(load<Rgb8, 1>("colour.ppm")) == std::vector<Rgb8>{{1, 2, 3}, {4, 5, 6}}));
}

TEST_CASE("PGM and PPM are written as their makers describe them") {
  const ScratchFolder folder;
  save("deep.pgm", array_of<std::uint16_t>({258, 65535}, 1, 2));
  CHECK(read_file("deep.pgm") == "P5\n1 2\n65535\n\1\2\xFF\xFF");
  save("grey.ppm", array_of<std::uint8_t>({7}, 1));
  CHECK(read_file("grey.ppm") == "P6\n1 1\n255\n\7\7\7");
  save("heat.pgm", array_of<float>({-1, 0, 1, NAN}, 4));
  CHECK(read_file("heat.pgm") == "P5\n4 1\n255\n\0\x80\xFF\0"s);
}

TEST_CASE("a damaged PGM is refused, with its line and without the memory that it claims") {
  const ScratchFolder folder;
  check_unreadable("a.pgm", "P4 1 1 0", "PGM and PPM start with P2, P3, P5 or P6, not 'P4'");
  check_unreadable("a.pgm", "P2\r\n2 -1", "line 2: the height must be from 1 to");
  check_unreadable("a.pgm", "P2 1 1 65536 0", "line 1: the greatest value must be from 1 to 65535");
  check_unreadable("a.pgm", "P2 2 1 9\n1\n10", "line 3: a sample must be from 0 to 9, not '10'");
  check_unreadable("a.pgm", "P2 2 1 9\n1   ", "line 2: it ends too soon");
  check_unreadable("a.pgm", "P2 2 1 9\n1 2\n3", "line 3: '3' follows the last sample");
  check_unreadable("a.pgm", "P5 1 1 9\n\x0A", "a sample must be from 0 to 9, not 10");
  const std::string whole = "P5 2 1 256\n\1\0\0\7"s;
  for (std::size_t length = 0; length < whole.size(); ++length) {
    check_unreadable("cut.pgm", whole.substr(0, length), "");
  }
  const CapturedLog log(LogLevel::debug);
  check_unreadable("a.pgm", "P5 50000 50000 255\nab", "it ends too soon: its header promises");
  check_unreadable("a.pgm", "P2 50000 50000 255\n1 2", "it ends too soon: its header promises");
  CHECK(log.text().empty());
}
