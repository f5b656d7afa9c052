// Rank 2, with each size of number as the cell.
#include "differential/compare.hpp"

using namespace test;
using pskel::box, pskel::star;

TEST_SUITE_BEGIN("differential numbers");

TEST_CASE("a five-point star of 32-bit cells") {
  compare_with_sequential<Scramble, std::uint32_t>(star<2, 1>, every_gpu_engine);
}

TEST_CASE("a box of bytes, with walls") {
  compare_with_sequential<ScrambleWalls, std::uint8_t>(box<2, 1>, every_gpu_engine);
}

TEST_CASE("a star of radius 2 of 64-bit cells, with walls") {
  compare_with_sequential<ScrambleWalls, std::uint64_t>(star<2, 2>, every_gpu_engine);
}

TEST_CASE("radius 0, with 16-bit cells") {
  compare_with_sequential<Scramble, std::uint16_t>(box<2, 0>, every_gpu_engine);
}
