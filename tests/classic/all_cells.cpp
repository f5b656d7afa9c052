#define PSKEL_CLASSIC_ALL_CELLS
#include "classic/methods.hpp"

TEST_CASE("PSKEL_CLASSIC_ALL_CELLS alone still overwrites the input" *
          doctest::test_suite("classic on the host")) {
  test::check_planes<PSkel::Stencil2D>(true, false);
}
