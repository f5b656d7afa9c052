// Kernels and runs that would give wrong cells, and so must throw.
#include <PSkelStencil.h>

#include "classic/methods.hpp"

using namespace PSkel;
using namespace test;

namespace {

// What the kernel does, besides copying its cell.
struct Habit {
  int rows = 0;  // It reads the cell so far away, if that is in a row of the grid.
  int columns = 0;
  Args<int> table = {};      // It adds the column's entry, unless there are none.
  Array2D<int> visits = {};  // It counts its calls there, unless there are no cells.
  int calls = -1;            // It counts its calls here, unless this is negative.
};

using Copy = Stencil2D<Array2D<int>, Mask2D<int>, Habit>;

constexpr int side = 40;

Copy copy_with(const Habit& habit) { return {{side, side}, {side, side}, {0, 0, 1}, habit}; }

}  // namespace

namespace PSkel {

__parallel__ void stencilKernel(Array2D<int>& input, Array2D<int>& output, Mask2D<int>& /*mask*/,
                                Habit& habit, size_t row, size_t column) {
  const size_t from = row + habit.rows < input.getHeight() ? row + habit.rows : row;
  output(row, column) = input(from, column + habit.columns);
  if (habit.table.size() > 0) output(row, column) += habit.table(column);
  if (habit.visits.size() > 0) habit.visits(row, column) += 1;
  if (habit.calls >= 0) habit.calls += 1;
}

}  // namespace PSkel

TEST_SUITE_BEGIN("classic refusals");

TEST_CASE("a kernel's index outside the input, or outside a table, is refused") {
  // Small tiles meet their halos' ends first, so only the methods for whole grids are asked.
  for_each_method(map_methods, [](int method) {
    for (const int steps : {1, 4}) {
      Copy left = copy_with({.columns = -2});
      CHECK_REFUSED(pskel::ShapeError, "-1) is outside an Array2D", run_by(left, method, steps));
      Copy right = copy_with({.columns = 2});
      CHECK_REFUSED(pskel::ShapeError, "40) is outside an Array2D", run_by(right, method, steps));
      Args<int> table(side - 2);
      Copy adding = copy_with({.table = table});
      CHECK_REFUSED(pskel::ShapeError, "(38) is outside an Args", run_by(adding, method, steps));
      table.hostFree();
    }
    Copy sound = copy_with({.rows = 5, .columns = 1});
    CHECK_NOTHROW(run_by(sound, method, 4));
  });
}

TEST_CASE("only the sequential methods take a run that depends on the order of its cells") {
  for_each_method(stencil_methods, [](int method) {
    Copy counting = copy_with({.calls = 0});
    const Array2D<int> grid(side, side);
    Copy one_grid(grid, grid, {0, 0, 1}, {.columns = -1});
    Array2D<int> first;
    Array2D<int> second;
    first.hostSlice(grid, 0, 0, 0, 20, 20, 1);
    second.hostSlice(grid, 19, 19, 0, 20, 20, 1);
    Copy overlapping(first, second, {}, {});
    grid(1, 0) = 7;
    if (device() == pskel::Device::sequential) {
      CHECK_NOTHROW(run_by(counting, method, 2));
      run_by(one_grid, method, 1);
      CHECK(grid(1, side - 2) == 7);
    } else {
      CHECK_REFUSED(pskel::Error, "changes its arguments", run_by(counting, method, 2));
      CHECK_REFUSED(pskel::Error, "share cells", run_by(one_grid, method, 1));
      CHECK_REFUSED(pskel::Error, "share cells", run_by(overlapping, method, 1));
    }
  });
}

TEST_CASE("a read past a halo is refused, and so is an array that was not uploaded") {
  if (device() != pskel::Device::cuda) return;
  for (const int rows : {-2, 2}) {  // The CPU's part meets the first, and the GPU's the second.
    Copy far = copy_with({.rows = rows});
    CHECK_REFUSED(pskel::ShapeError, "give the mask a range", far.runIterativePartition(3, 0.5));
    CHECK_REFUSED(pskel::ShapeError, "give the mask a range", far.runTilingGPU(9, 9, 1));
    CHECK_REFUSED(pskel::ShapeError, "give the mask a range",
                  far.runIterativeTilingGPU(4, 9, 9, 1, 2));
  }
  Copy forgetful = copy_with({.visits = {side, side}});
  CHECK_REFUSED(pskel::Error, "copyToDevice()", forgetful.runGPU());
}

TEST_CASE("where the library chooses the steps of a visit, each cell's kernel runs once a step") {
  if (device() != pskel::Device::cuda) return;
  Array2D<int> visits(side, side);
  visits.copyToDevice();
  copy_with({.visits = visits}).runIterativeTilingGPU(6, 0, side / 2, 1, 0);
  visits.copyToHost();
  for (int row = 1; row < side - 1; ++row) REQUIRE(visits(row, 1) == 6);
  visits.deviceFree();
}
