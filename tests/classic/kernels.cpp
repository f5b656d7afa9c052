// What classic kernels see and may do, and the Map skeletons.
#include <PSkelMap.h>

#include "classic/methods.hpp"

using namespace PSkel;
using namespace test;

namespace {

struct Tables {
  Args<int> line;
  Args2D<int> plane;
  Args3D<int> volume;
};

// It can be copied, but not as bytes, and is too large to be a CUDA kernel's parameter.
struct Bulky {
  std::string name;
  int table[9000];
};

struct Where {
  Args<int> args;
};

}  // namespace

namespace PSkel {

__parallel__ void mapKernel(Array<int> input, Array<int> output, Tables& tables, size_t index) {
  output(index) = input(index) + tables.plane(1, 2) + tables.volume(1, 0, 1);
  tables.line(index) += 1;
}

__parallel__ void mapKernel(Array2D<int>& input, Array2D<int>& output, Bulky& bulky, size_t row,
                            size_t column) {
  output(row, column) = 2 * input(row, column) + bulky.table[8990 + row];
}

template <class T>
__parallel__ void mapKernel(const Array3D<T>& input, const Array3D<T>& output, T factor, size_t row,
                            size_t column, size_t layer) {
  output(row, column, layer) =
      input(row, column, layer) * factor + T(100 * row + 10 * column + layer);
}

__parallel__ void mapKernel(Array<int*> /*input*/, Array<int*> output, Where where, size_t index) {
  output(index) = &where.args(0);
}

__parallel__ void stencilKernel(Array2D<int> input, Array2D<int> output, Mask2D<float> mask,
                                Args2D<int> visits, size_t row, size_t column) {
  const size_t range = mask.getRange();
  output(row, column) = input(row - range, column + mask.range);
  visits(column, row) += 1;
}

}  // namespace PSkel

TEST_SUITE_BEGIN("classic runs");

TEST_CASE("the host and a kernel see each other's writes to Args, with no upload") {
  for_each_method(map_methods, [](int method) {
    const Array<int> input(300);
    const Array<int> output(300);
    const Tables tables{300, {2, 3}, {2, 1, 2}};
    Map<Array<int>, Tables> mapping(input, output, tables);
    tables.plane(1, 2) = 10;
    tables.volume(1, 0, 1) = 5;
    REQUIRE(run_by_common(mapping, method, 1));
    CHECK((output(299) == 15 && tables.line(299) == 1));
    tables.line(299) = 40;
    tables.plane(1, 2) = 1;
    run_by_common(mapping, method, 4);
    CHECK((output(0) == 24 && input(0) == 0 && tables.line(299) == 44 && tables.line(0) == 5));
  });
}

TEST_CASE("a Map takes every cell, keeps its input, and takes any arguments that can be copied") {
  for_each_method(map_methods, [](int method) {
    const auto bulky = std::make_unique<Bulky>(Bulky{std::string(99, 'x'), {}});
    bulky->table[8992] = 1;
    const Array2D<int> input(4, 3);
    const Array2D<int> output(4, 3);
    input(2, 3) = 5;
    Map2D<Array2D<int>, Bulky> mapping(input, output, *bulky);
    for (const auto& [steps, corner] : {std::pair{0, 5}, {1, 11}, {2, 23}, {3, 47}}) {
      run_by_common(mapping, method, steps);
      CHECK((output(2, 3) == corner && input(2, 3) == 5 && output(1, 3) == 0));
    }

    // The two roundings of a product and a sum are those of the original's CPU.
    const Array3D<float> volume(2, 3, 4);
    volume(0, 0, 1) = -(1 - 0x1p-13F);
    Map3D<Array3D<float>, float> same_cells(volume, volume, 1 + 0x1p-13F);
    run_by_common(same_cells, method, 1);
    CHECK((volume(0, 0, 1) == 0 && volume(2, 1, 3) == 213));
  });
}

TEST_CASE("a kernel may index its input directly, in slices too, within a range that is current") {
  for_each_method(stencil_methods, [](int method) {
    Array2D<int> whole(30, 12);
    for (int cell = 0; cell < 360; ++cell) whole(cell / 30, cell % 30) = cell;
    Array2D<int> input;
    Array2D<int> output;
    input.hostSlice(whole, 1, 1, 0, 12, 10, 1);
    output.hostSlice(whole, 15, 2, 0, 12, 10, 1);
    Mask2D<float> mask(1);
    Args2D<int> visits(12, 10);
    Stencil2D<Array2D<int>, Mask2D<float>, Args2D<int>> stencil(input, output, mask, visits);
    mask.set(0, 0, -2);
    REQUIRE(run_by(stencil, method, 1));
    for (int cell = 0; cell < 360; ++cell) {
      const int row = cell / 30 - 2;
      const int column = cell % 30 - 15;
      const bool is_computed = row >= 2 && row < 8 && column >= 2 && column < 10;
      REQUIRE(whole(row + 2, column + 15) == (is_computed ? 30 * (row - 1) + column + 3 : cell));
    }
    CHECK((visits(2, 2) == 1 && visits(9, 7) == 1 && visits(1, 5) == 0));
    visits.hostFree();
  });
}

TEST_CASE("an empty mask and an empty grid are legal, and grids that differ or are freed are not") {
  for_each_method(stencil_methods, [](int method) {
    using Shift = Stencil2D<Array2D<int>, Mask2D<float>, Args2D<int>>;
    Array2D<int> input(2, 2);
    const Array2D<int> output(2, 2);
    input(1, 1) = 8;
    Shift copy(input, output, {}, {2, 2});
    run_by(copy, method, 3);
    CHECK(output(1, 1) == 8);
    Shift empty({0, 0}, {0, 0}, 0, {});
    CHECK_NOTHROW(run_by(empty, method, 2));

    Shift uneven(input, {2, 3}, {}, {});
    CHECK_REFUSED(pskel::ShapeError, "must have the same extents", run_by(uneven, method, 1));
    input.hostFree();
    CHECK_REFUSED(pskel::Error, "the input has no cells on the host", run_by(copy, method, 1));
  });
}

TEST_CASE("Args lie in the memory of the device that runs, and making one resets nothing") {
  const bool on_gpu = device() == pskel::Device::cuda;
  Array<int> kept(1);
  kept(0) = 7;
  kept.copyToDevice();
  kept(0) = 0;
  const Where where{1};
  kept.copyToHost();
  CHECK(kept(0) == 7);

  const Array<int*> address(1);
  Map<Array<int*>, Where> mapping(1, address, where);
  run_by_common(mapping, 0, 1);
  CHECK((address(0) != &where.args(0)) == on_gpu);
  if (on_gpu)
    CHECK_NOTHROW(pskel::Array<int, 1>::wrap_device(address(0), 1));  // It refuses the host's.
}
