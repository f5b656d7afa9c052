// Kernels with local arrays, which a careless vectoriser lets its lanes share.
#include "include/PSkel.h"
#include "include/PSkelMap.h"
#include "support/harness.hpp"

using namespace PSkel;

namespace {

struct Pick {};

__parallel__ int pick(int cell, int x) {
  const int choices[3] = {x, cell, x + cell};
  return choices[(x * 7 + cell) % 3];
}

}  // namespace

namespace PSkel {

__parallel__ void mapKernel(Array<int>& input, Array<int>& output, Pick /*pick*/, size_t index) {
  output(index) = pick(input(index), static_cast<int>(index));
}

__parallel__ void stencilKernel(Array2D<int>& input, Array2D<int>& output, Mask2D<int>& /*mask*/,
                                Pick /*pick*/, size_t row, size_t column) {
  output(row, column) = pick(input(row, column), static_cast<int>(column));
}

}  // namespace PSkel

TEST_CASE("a kernel with a local array gives a plain loop's cells" *
          doctest::test_suite("classic on the host")) {
  constexpr int width = 200;
  constexpr int height = 21;
  const Array<int> line(width);
  const Array<int> mapped(width);
  const Array2D<int> plane(width, height);
  const Array2D<int> stepped(width, height);
  for (int x = 0; x < width; ++x) line(x) = plane(height / 2, x) = 1000 + x * x;
  Map<Array<int>, Pick> mapping(line, mapped, {});
  Stencil2D<Array2D<int>, Mask2D<int>, Pick> stencil(plane, stepped, {}, {});
  if (test::device() == pskel::Device::sequential) {
    mapping.runSequential();
    stencil.runSequential();
  } else {
    mapping.runCPU();
    stencil.runCPU();
  }
  for (int x = 0; x < width; ++x) {
    REQUIRE(mapped(x) == pick(1000 + x * x, x));
    REQUIRE(stepped(height / 2, x) == mapped(x));
  }
}
