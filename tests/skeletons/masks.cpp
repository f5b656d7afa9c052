// Mask and WeightedSum, against values worked by hand.
#include <cmath>

#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

using Floats = std::vector<float>;

template <class Result, class Weight, class Cell, int Rank>
std::vector<Result> sums(const Mask<Weight, Rank>& mask, const Array<Cell, Rank>& in,
                         const Array<Result, Rank>& out, edge::Rule rule = edge::clamp) {
  Stencil(mask, rule, WeightedSum{}).apply(in, out, on_device());
  return cells_of(out);
}

struct ReadRight {
  PSKEL_FN float operator()(Neighbours<float, 1> u, const Mask<float, 1>& /*mask*/) const {
    return u(0) + u(1);
  }
};

}  // namespace

TEST_SUITE_BEGIN("masks");

TEST_CASE("a Mask keeps its entries in order; a copy shares them and a clone does not") {
  Mask<std::int8_t, 2> mask;
  CHECK((mask.size() == 0 && mask.radius() == 0));
  const Mask<std::int8_t, 2> copy = mask;
  for (int k = 0; k < 40; ++k) mask.add({k % 3, -k}, k);
  const Mask<std::int8_t, 2> clone = mask.clone();
  CHECK_REFUSED(Error, "200, does not fit", mask.add({0, 0}, 200));
  CHECK_REFUSED(ShapeError, "(1, -70000) does not fit a Mask", mask.add({1, -70000}, 1));
  mask.add({50, 0}, -1);
  CHECK((copy.size() == 41 && copy.radius() == 50 && clone.size() == 40 && clone.radius() == 39));
  CHECK((copy.offset(17) == Offset<2>{2, -17} && copy.weight(17) == 17 && clone.weight(39) == 39));
}

TEST_CASE("WeightedSum is not flipped, on any axis") {
  const Floats expected{0, 3, 2, 1, 0};
  const Array<float, 1> line = array_of(Floats{0, 0, 1, 0, 0}, 5);
  CHECK(sums(Mask<float, 1>().add({1}, 3).add({-1}, 1).add({0}, 2), line, line) == expected);
  for (int axis = 0; axis < 3; ++axis) {
    const auto along = [&](int n) {
      return Offset<3>{axis == 0 ? n : 0, axis == 1 ? n : 0, axis == 2 ? n : 0};
    };
    Array<float, 3> volume(70, 6, 7);
    volume(2, 2, 2) = 1;
    sums(Mask<float, 3>().add(along(-1), 1).add(along(0), 2).add(along(1), 3), volume, volume);
    for (int n = -2; n <= 2; ++n) {
      CHECK(volume.get(2 + along(n).x, 2 + along(n).y, 2 + along(n).z) == expected[n + 2]);
    }
  }
}

TEST_CASE(
    "absent offsets are never read, and a fixed face holds only the cells that reach past it") {
  const Array<float, 1> line = array_of(Floats{1, NAN, 3, 4, 5}, 5);
  const Array<float, 1> out(5);
  CHECK(sums(Mask<float, 1>().add({-1}, 1).add({1}, 1).add({1}, 1), line, out)[1] == 7);
  CHECK(sums(Mask<float, 1>().add({2}, 10), line, out, edge::fixed) == Floats{30, 40, 50, 4, 5});
  CHECK(sums(Mask<float, 1>(), line, out) == Floats(5, 0));
}

TEST_CASE("integer cells round to the nearest and saturate") {
  using Bytes = std::vector<std::uint8_t>;
  const Array<std::uint8_t, 1> line = array_of(Bytes{1, 2, 3, 255}, 4);
  const Array<std::uint8_t, 1> out(4);
  CHECK(sums(Mask<float, 1>().add({0}, 1.3), line, out) == Bytes{1, 3, 4, 255});
  CHECK(sums(Mask<float, 1>().add({0}, 0.5), line, out) == Bytes{0, 1, 2, 128});
  CHECK(sums(Mask<float, 1>().add({0}, -1), line, out) == Bytes(4, 0));
  CHECK(sums(Mask<float, 1>().add({0}, NAN), line, out) == Bytes(4, 0));
  CHECK(sums(Mask<int, 1>().add({0}, -10000000), line, Array<int, 1>(4)) ==
        std::vector{-10000000, -20000000, -30000000, INT32_MIN});

  Mask<float, 1> blur;
  for (int dx = -3; dx <= 3; ++dx) blur.add({dx}, 1.0 / 7);
  const Array<std::uint8_t, 1> white = array_of(Bytes(100, 255), 100);
  CHECK(sums(blur, white, white) == Bytes(100, 255));
}

TEST_CASE("a Stencil sees later entries, and checked mode knows them") {
  Mask<float, 1> mask;
  const Stencil stencil(mask, edge::clamp, ReadRight{});
  const Array<float, 1> line = array_of(Floats{1, 2}, 2);
  RunOptions checked = on_device();
  checked.checked = true;
  mask.add({-1}, 1);
  CHECK_REFUSED(ShapeError, "outside its Mask of 1 offsets and radius 1",
                stencil.apply(line, line.clone(), checked));
  mask.add({1}, 1);
  stencil.apply(line, line, checked);
  CHECK(cells_of(line) == Floats{3, 4});
}
