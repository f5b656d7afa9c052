#define PSKEL_CLASSIC_ALL_CELLS
#define PSKEL_CLASSIC_KEEP_INPUT
#include "classic/methods.hpp"

TEST_CASE("with both macros, all cells are computed and the input is kept" *
          doctest::test_suite("classic runs")) {
  test::check_planes<PSkel::Stencil2D>(true, true);
}
