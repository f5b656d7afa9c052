#include <PSkelArray.h>
#include <PSkelMask.h>

#include "support/harness.hpp"

using namespace PSkel;

TEST_SUITE_BEGIN("classic containers");

TEST_CASE("get gives the neighbour in its own type and without its weight, or the halo value") {
  const Array<double> line(3);
  const Array2D<double> plane(3, 2);
  const Array3D<double> volume(3, 2, 4);
  line(2) = plane(1, 2) = volume(1, 2, 3) = 0.25;
  Mask<int> along(2, 7);
  Mask2D<int> across(2, 7);
  Mask3D<int> through(2, 7);
  along.set(0, 2, 5);
  across.set(0, -1, 2, 5);
  through.set(0, 1, 2, 3);
  CHECK(along.get(0, line, 0) == 0.25);
  CHECK(across.get(0, plane, 2, 0) == 0.25);
  CHECK(through.get(0, volume, 0, 0, 0) == 0.25);
  CHECK(vector{along.get(0, line, 1), across.get(0, plane, 0, 0), across.get(0, plane, 1, 1),
               through.get(0, volume, 0, 0, 1)} == vector(4, 7.0));
  CHECK(vector{along.getWeight(0), across.getWeight(0), through.getWeight(0)} == vector{5, 5, 0});
  CHECK(vector{along.dimension, across.dimension, through.dimension, along.size} ==
        vector<size_t>{1, 2, 3, 2});

  // An entry that was never set is the cell itself.
  CHECK((across.get(1, plane, 1, 2) == 0.25 && across.getWeight(1) == 0));
  CHECK_REFUSED(pskel::ShapeError, "entry 2 of a mask of 2", along.set(2, 0));
}

TEST_CASE("the range follows each set, in every copy, unless the program gave one") {
  Mask2D<float> mask(4, 0);
  const Mask2D<float> copy = mask;
  CHECK(mask.getRange() == 0);
  mask.set(1, 0, -3);
  mask.set(0, 2, 1);
  CHECK((mask.getRange() == 3 && mask.range == 3 && copy.getRange() == 3));
  mask.set(1, 1, 0);
  CHECK((mask.getRange() == 2 && mask.range == 2 && copy.getRange() == 2));
  mask.range = 6;
  mask.set(2, 4, 4);
  CHECK(mask.getRange() == 6);

  Mask3D<float> given(1, 0, 2);
  given.set(0, 0, 0, 5);
  CHECK((given.getRange() == 2 && given.range == 2));
  CHECK((Mask<float>().getRange() == 0 && Mask2D<float>(0).getRange() == 0 &&
         Mask3D<float>().size == 0));
}

TEST_CASE("a Mask2D from pairs of offsets has weights of 1") {
  int offsets[][2] = {{0, 1}, {-2, 0}};
  const Mask2D<float> mask(2, offsets);
  const Array2D<int> plane(3, 3);
  plane(2, 1) = 4;
  plane(0, 0) = 5;
  CHECK((mask.get(0, plane, 2, 0) == 4 && mask.get(1, plane, 2, 0) == 5));
  CHECK((mask.getWeight(1) == 1 && mask.getRange() == 2));
}
