// Rank 2, with fields, wide masks, and offsets that depend on the data.
#include "differential/compare.hpp"

using namespace test;
using pskel::box, pskel::star;

TEST_SUITE_BEGIN("differential reads");

TEST_CASE("two fields of other types, with walls") {
  compare_with_sequential<ScrambleWalls, std::uint32_t, std::uint8_t, std::uint64_t>(
      box<2, 1>, every_gpu_engine);
}

TEST_CASE("a star of radius 5, with a field") {
  compare_with_sequential<Scramble, std::uint32_t, std::uint16_t>(star<2, 5>, every_gpu_engine);
}

TEST_CASE("offsets that depend on the data") {
  compare_with_sequential<Wander, std::uint32_t>(box<2, 2>, every_gpu_engine);
}
