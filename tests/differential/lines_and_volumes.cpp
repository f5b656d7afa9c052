// Ranks 1 and 3.
#include "differential/compare.hpp"

using namespace test;
using pskel::box, pskel::star;

TEST_SUITE_BEGIN("differential ranks");

TEST_CASE("a line, with walls") {
  compare_with_sequential<ScrambleWalls, std::uint32_t>(star<1, 1>, every_gpu_engine);
}

TEST_CASE("a line of struct cells, with radius 6 and a field") {
  compare_with_sequential<Scramble, Record<std::uint16_t, 3>, std::uint8_t>(box<1, 6>,
                                                                            every_gpu_engine);
}

TEST_CASE("a seven-point star, with a field") {
  compare_with_sequential<Scramble, std::uint32_t, std::uint64_t>(star<3, 1>, with_columns);
}

TEST_CASE("a seven-point star of struct cells, with a field") {
  compare_with_sequential<Scramble, Record<std::uint16_t, 3>, std::uint32_t>(star<3, 1>,
                                                                             with_columns);
}

TEST_CASE("a 27-point box, with walls and a field") {
  compare_with_sequential<ScrambleWalls, std::uint16_t, std::uint8_t>(box<3, 1>, every_gpu_engine);
}

TEST_CASE("a star of radius 3 in a volume, with walls") {
  compare_with_sequential<ScrambleWalls, std::uint64_t>(star<3, 3>, without_strips);
}

TEST_CASE("a 13-point star") {
  compare_with_sequential<Scramble, std::uint32_t>(star<3, 2>, every_gpu_engine);
}
