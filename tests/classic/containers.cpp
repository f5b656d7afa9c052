#include <PSkel.h>

#include "support/harness.hpp"

using namespace PSkel;

static_assert(is_trivially_copyable_v<Array<char>> && is_trivially_copyable_v<Array2D<double>> &&
              is_trivially_copyable_v<Array3D<bool>> && is_trivially_copyable_v<Args<int>> &&
              is_trivially_copyable_v<Args2D<int>> && is_trivially_copyable_v<Args3D<int>> &&
              is_trivially_copyable_v<Mask2D<float>>);

namespace {

// Cell (row, column, layer) holds those three digits.
Array3D<int> numbered(int width, int height, int depth) {
  const Array3D<int> volume(width, height, depth);
  for (int cell = 0; cell < 1000; ++cell) {
    if (cell / 100 < height && cell / 10 % 10 < width && cell % 10 < depth) {
      volume(cell / 100, cell / 10 % 10, cell % 10) = cell;
    }
  }
  return volume;
}

template <class Container>
vector<size_t> sizes_of(const Container& cells) {
  return {cells.getWidth(), cells.getHeight(), cells.getDepth(),
          cells.size(),     cells.realSize(),  cells.memSize()};
}

}  // namespace

TEST_SUITE_BEGIN("classic containers");

TEST_CASE("each container has its own order of extents, indices and memory") {
  const Array<short> line(5);
  const Array2D<short> plane(5, 3);
  const Array3D<short> volume(5, 3, 2);
  CHECK(sizes_of(line) == vector<size_t>{5, 1, 1, 5, 5, 10});
  CHECK(sizes_of(plane) == vector<size_t>{5, 3, 1, 15, 15, 30});
  CHECK(sizes_of(volume) == vector<size_t>{5, 3, 2, 30, 30, 60});
  CHECK(&line(4) - &line(0) == 4);
  CHECK(&plane(2, 1) - &plane(0, 0) == 11);
  CHECK(&volume(2, 4, 1) - &volume(0, 0, 0) == 29);
  CHECK(&volume(1, 0, 0) - &volume(0, 1, 0) == 8);

  const Args<short> list(5);
  const Args2D<short> table(5, 3);
  const Args3D<short> block(5, 3, 2);
  CHECK(sizes_of(block) == sizes_of(volume));
  CHECK(&list(4) - &list(0) == 4);
  CHECK(&table(2, 1) - &table(0, 0) == 7);
  CHECK(&block(1, 2, 1) - &block(0, 0, 0) == 26);
}

TEST_CASE("new cells are zero, a copy is a handle, and an empty array tests false") {
  Array2D<int> plane(4, 4);
  const Array2D<int> copy = plane;
  copy(3, 3) = 9;
  CHECK(plane(3, 3) == 9);
  plane.hostAlloc();
  CHECK(plane(3, 3) == 9);
  plane.hostFree();
  CHECK(!plane);
  plane.hostAlloc();
  CHECK((plane && all_of(&plane(0, 0), &plane(0, 0) + 16, logical_not())));
  plane.hostAlloc(7, 2, 1);
  CHECK(sizes_of(plane) == vector<size_t>{7, 2, 1, 14, 14, 56});
  CHECK((!Array2D<int>(0, 0) && !Array2D<int>() && !Array<int>(0) && Array3D<int>().size() == 0));
  CHECK_REFUSED(pskel::ShapeError, "cannot be negative, but it is -3", Array2D<int>(4, -3));
  CHECK_REFUSED(pskel::ShapeError, "more than can be addressed", Array2D<int>(1L << 40, 1L << 40));
}

TEST_CASE(
    "a slice is a view that is indexed from 0, slices nest, and a clone starts where its slice "
    "does") {
  const Array3D<int> volume = numbered(8, 7, 6);
  Array3D<int> slice;
  slice.hostSlice(volume, 1, 2, 3, 5, 4, 3);
  CHECK(sizes_of(slice) == vector<size_t>{5, 4, 3, 60, 336, 240});
  CHECK((slice(0, 0, 0) == 213 && slice(3, 4, 2) == 555));
  Array3D<int> inner;
  inner.hostSlice(slice, 2, 1, 1, 2, 3, 2);
  CHECK(&inner(2, 1, 1) == &volume(5, 4, 5));

  Array3D<int> clone;
  clone.hostClone(inner);
  inner(0, 0, 0) = -1;
  CHECK((clone(0, 0, 0) == 334 && clone(2, 1, 1) == 545 && clone.realSize() == 12));
  inner.hostMemCopy(clone);
  CHECK((volume(3, 3, 4) == 334 && volume(3, 3, 3) == 333));
  inner.hostFree();
  CHECK(volume(3, 3, 4) == 334);

  CHECK_REFUSED(pskel::ShapeError, "3 cells from 3 does not lie within an extent of 5",
                inner.hostSlice(slice, 3, 0, 0, 3, 1, 1));
  CHECK_REFUSED(pskel::ShapeError, "same extents", slice.hostMemCopy(clone));
}

TEST_CASE("an index outside a container is refused, in the order that the program wrote it") {
  Array2D<int> plane(100, 50);
  CHECK_REFUSED(pskel::ShapeError,
                "(3, 100) is outside an Array2D, whose indices must be below (50, 100)",
                plane(3, 100) = 9);
  CHECK(plane(4, 0) == 0);
  CHECK_REFUSED(pskel::ShapeError, "(-1) is outside an Array,", Array<int>(4)(-1));
  CHECK_REFUSED(pskel::ShapeError,
                "(0, 1, 4) is outside an Array3D, whose indices must be below (3, 2, 4)",
                Array3D<int>(2, 3, 4)(0, 1, 4));
  CHECK_REFUSED(pskel::ShapeError,
                "(2, 0) is outside an Args2D, whose indices must be below (2, 3)",
                Args2D<int>(2, 3)(2, 0));
  CHECK_REFUSED(pskel::ShapeError, "(4) is outside a mask", Mask2D<int>(4).getWeight(4));

  Array2D<int> slice;
  slice.hostSlice(plane, 1, 1, 0, 5, 5, 1);
  CHECK_REFUSED(pskel::ShapeError, "must be below (5, 5)", slice(0, 5));
  plane.hostFree();
  CHECK_REFUSED(pskel::Error, "they have been freed", plane(0, 0));
}

TEST_CASE("slices that overlap are copied as if through a third") {
  const Array2D<int> plane(1, 4);
  for (int row = 0; row < 4; ++row) plane(row, 0) = row;
  Array2D<int> top;
  Array2D<int> bottom;
  top.hostSlice(plane, 0, 0, 0, 1, 3, 1);
  bottom.hostSlice(plane, 0, 1, 0, 1, 3, 1);
  bottom.hostMemCopy(top);
  CHECK(vector(&plane(0, 0), &plane(0, 0) + 4) == vector{0, 0, 1, 2});
}

TEST_CASE("cells go to the device and back, with a GPU or without") {
  const Array3D<int> volume = numbered(8, 7, 6);
  Array3D<int> slice;
  slice.hostSlice(volume, 1, 2, 3, 5, 4, 2);
  CHECK_REFUSED(pskel::Error, "call copyToDevice first", slice.copyToHost());
  slice.deviceAlloc();
  slice.copyToDevice();
  slice(3, 4, 1) = volume(0, 0, 0) = -1;
  slice.copyToHost();
  CHECK((volume(5, 5, 4) == 554 && volume(0, 0, 0) == -1));
  const Array3D<int> other(5, 4, 2);
  other.copyFromDevice(slice);
  CHECK((other(0, 0, 0) == 213 && other(3, 4, 1) == 554));
}

TEST_CASE("hostFree and deviceFree each free their side, once") {
  const std::int64_t before = pskel::detail::live_allocations();
  Array2D<float> plane(9, 9);
  Args<float> args(9);
  Mask<float> mask(9);
  plane.deviceAlloc();
  plane.deviceAlloc();
  Array2D<float> copy = plane;
  args.hostFree();
  mask.hostFree();
  CHECK(pskel::detail::live_allocations() == before + 2);
  plane.hostFree();
  CHECK(pskel::detail::live_allocations() == before + 1);
  plane.deviceFree();
  CHECK(pskel::detail::live_allocations() == before);

  // This one may lie where the first did.
  const Array2D<float> later(9, 9);
  copy.hostFree();
  copy.deviceFree();
  CHECK(pskel::detail::live_allocations() == before + 1);
}
