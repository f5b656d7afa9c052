// The version of 2017, which is the default.
#include "classic/methods.hpp"

using namespace PSkel;
using namespace test;

TEST_SUITE_BEGIN("classic runs");

TEST_CASE("every method gives the plain loops' result, on lines, planes and volumes") {
  check_planes<Stencil2D>(false, false);
  for (const int range : {0, 2}) {
    check_methods<Stencil, Array<unsigned>, Mask<int>>({range == 0 ? 1 : 53}, range, false, false);
    check_methods<Stencil3D, Array3D<unsigned>, Mask3D<int>>({9, 11, 6}, range, false, false);
  }
  if (!is_brief()) check_methods<Stencil, Array<unsigned>, Mask<int>>({2100}, 3, false, false);
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("classic beyond");

TEST_CASE("the automatic and partitioned methods take grids that do not fit the GPU") {
  constexpr Extents extents{4096, 4096};
  std::vector<unsigned> cells(extents.cells());
  std::ranges::generate(cells, std::mt19937());
  Mask2D<int> mask(2, 5);
  mask.set(0, -1, 1, 2);
  mask.set(1, 2, 0, 3);
  Extras<Array2D<unsigned>> extras{1, 3, grid_of<Array2D<unsigned>>(cells, extents)};
  extras.field.copyToDevice();
  const auto result_of = [&](const auto& run) {
    Array2D<unsigned> input = grid_of<Array2D<unsigned>>(cells, extents);
    Array2D<unsigned> output(extents.width, extents.height);
    run(Stencil2D<Array2D<unsigned>, Mask2D<int>, decltype(extras)>(input, output, mask, extras));
    std::array both{cells_in(input), cells_in(output)};
    input.hostFree();
    output.hostFree();
    return both;
  };
  const auto expected = result_of([](auto stencil) { stencil.runIterativeCPU(71); });
  CHECK((result_of([](auto stencil) { stencil.runIterativeGPU(71); }) == expected));

  const pskel::DeviceBuffer<char> hog(pskel::free_device_memory() - (120 << 20));
  CHECK_REFUSED(pskel::DeviceError, "it needs at least 134217728 bytes",
                result_of([](auto stencil) { stencil.runGPU(); }));
  CHECK((result_of([](auto stencil) { stencil.runIterativeAutoGPU(71); }) == expected));
  CHECK(
      (result_of([](auto stencil) { stencil.runIterativeAutoPartitioned(71, 0.8); }) == expected));
}
