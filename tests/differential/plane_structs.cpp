// Rank 2, with struct cells.
#include "differential/compare.hpp"

using namespace test;
using pskel::box, pskel::star;

TEST_SUITE_BEGIN("differential structs");

TEST_CASE("cells of 3 bytes") {
  compare_with_sequential<Scramble, Record<std::uint8_t, 3>>(star<2, 1>, every_gpu_engine);
}

TEST_CASE("cells of 12 bytes, with walls") {
  compare_with_sequential<ScrambleWalls, Record<std::uint32_t, 3>>(box<2, 1>, every_gpu_engine);
}

TEST_CASE("cells of 36 bytes") {
  compare_with_sequential<Scramble, Record<std::uint32_t, 9>>(star<2, 1>, every_gpu_engine);
}
