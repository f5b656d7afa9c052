// Every classic run method of the device under test, against plain loops.
#pragma once

#include <PSkel.h>

#include <random>

#include "support/harness.hpp"

namespace test {

// What a kernel is given besides its grids: a number, an Args, and an array to upload by hand.
template <class Grid>
struct Extras {
  unsigned salt;
  PSkel::Args<unsigned> table;
  Grid field;
};

struct Extents {
  int width;
  int height = 1;
  int depth = 1;

  int cells() const { return width * height * depth; }
};

// It depends on all that a kernel can see.
PSKEL_FN inline unsigned mix(unsigned sum, std::size_t row, std::size_t column, std::size_t layer,
                             std::size_t width, std::size_t height, std::size_t depth) {
  return static_cast<unsigned>(sum + 7 * row + 11 * column + 13 * layer + 17 * width + 19 * height +
                               23 * depth) *
         2654435761U;
}

// It leaves some cells as they were in the output.
template <class Grid, class Mask, class... Indices>
__parallel__ void scramble(Grid& input, Grid& output, Mask& mask, Extras<Grid>& extras,
                           std::size_t row, std::size_t column, std::size_t layer, Indices... at) {
  unsigned sum = 3 * input(at...) + extras.salt + extras.table(column % 3) + extras.field(at...);
  for (std::size_t k = 0; k < mask.size; ++k) sum += mask.getWeight(k) * mask.get(k, input, at...);
  sum = mix(sum, row, column, layer, input.getWidth(), output.getHeight(), input.getDepth());
  if (sum % 7 != 0) output(at...) = sum;
}

}  // namespace test

// Each takes its parameters in another way.
namespace PSkel {

inline __parallel__ void stencilKernel(Array<unsigned> input, Array<unsigned> output,
                                       Mask<int> mask, test::Extras<Array<unsigned>> extras,
                                       size_t index) {
  test::scramble(input, output, mask, extras, 0, index, 0, index);
}

inline __parallel__ void stencilKernel(Array2D<unsigned>& input, Array2D<unsigned>& output,
                                       Mask2D<int>& mask, test::Extras<Array2D<unsigned>>& extras,
                                       size_t& row, size_t& column) {
  test::scramble(input, output, mask, extras, row, column, 0, row, column);
}

inline __parallel__ void stencilKernel(const Array3D<unsigned>& input,
                                       const Array3D<unsigned>& output, const Mask3D<int>& mask,
                                       const test::Extras<Array3D<unsigned>>& extras, size_t row,
                                       size_t column, size_t layer) {
  test::Extras<const Array3D<unsigned>> same{extras.salt, extras.table, extras.field};
  test::scramble(input, output, mask, same, row, column, layer, row, column, layer);
}

}  // namespace PSkel

namespace test {

// Takes so many steps by one of the methods that Map has too. Returns false past the last method.
template <class Skeleton>
bool run_by_common(Skeleton& skeleton, int method, int steps) {
  if (device() == pskel::Device::sequential && method == 0) {
    steps == 1 ? skeleton.runSequential() : skeleton.runIterativeSequential(steps);
  } else if (device() == pskel::Device::openmp && method < 3) {
    const int threads = std::array{0, 1, 5}[method];
    steps == 1 ? skeleton.runCPU(threads) : skeleton.runIterativeCPU(steps, threads);
  } else if (device() != pskel::Device::cuda || method > 4) {
    return false;
  } else if (method == 0) {
    steps == 1 ? skeleton.runGPU() : skeleton.runIterativeGPU(steps);
  } else if (method == 1) {
    steps == 1 ? skeleton.runGPU(3, 2) : skeleton.runIterativeGPU(steps, 32, 32);
  } else if (method == 2) {
    steps == 1 ? skeleton.runAutoGPU() : skeleton.runIterativeAutoGPU(steps);
  } else if (method == 3) {
    steps == 1 ? skeleton.runAutoGPU(0, 4) : skeleton.runIterativeAutoGPU(steps, 1024);
  } else {
    skeleton.runIterativeGPU(steps, 4, 0, 0);
  }
  return true;
}

// `unit` widens the tiles, for wide grids.
template <class Stencil>
bool run_by(Stencil& stencil, int method, int steps, int unit = 1) {
  if (run_by_common(stencil, method, steps)) return true;
  if (device() != pskel::Device::cuda) return false;
  switch (method - 5) {
    case 0:
      steps == 1 ? stencil.runTilingGPU(5 * unit, 6, 4)
                 : stencil.runIterativeTilingGPU(steps, 5 * unit, 6, 4);
      break;
    case 1: stencil.runIterativeTilingGPU(steps, 7 * unit, 5, 3, 2, 8, 2); break;
    case 2: stencil.runIterativeTilingGPU(steps, 0, 1, 999, 3); break;
    case 3: stencil.runIterativeTilingGPU(steps, 9 * unit, 0, 0, 0); break;
    case 4: stencil.runIterativePartition(steps, 0.5); break;
    case 5: stencil.runIterativePartition2(steps, 0.1F, 3, 16, 2); break;
    case 6: stencil.runIterativeAutoPartitioned(steps, 0.93, 1, 0, 0); break;
    case 7: stencil.runIterativePartition(steps, 0); break;
    case 8: stencil.runIterativePartition(steps, 1); break;
    default: return false;
  }
  return true;
}

// Calls `check` with the number of each method that the device under test has.
template <class Check>
void for_each_method(int on_gpu, const Check& check) {
  const int count = device() == pskel::Device::cuda     ? on_gpu
                    : device() == pskel::Device::openmp ? 3
                                                        : 1;
  for (int method = 0; method < count; ++method) {
    INFO("method ", method);
    check(method);
  }
}

inline constexpr int map_methods = 5;
inline constexpr int stencil_methods = 14;

// A run as plain loops over vectors, in the order (row, column, layer).
struct Reference {
  struct Entry {
    int row;
    int column;
    int layer;
    int weight;
  };

  static constexpr unsigned salt = 99;
  static constexpr int halo_value = 5;

  Extents extents;
  int ring;
  std::vector<Entry> entries;
  std::vector<unsigned> field;

  void take_step(const std::vector<unsigned>& from, std::vector<unsigned>& to) const {
    const auto [width, height, depth] = extents;
    for (int cell = 0; cell < extents.cells(); ++cell) {
      const int row = cell / depth / width;
      const int column = cell / depth % width;
      const int layer = cell % depth;
      if (std::min({row, column, height - 1 - row, width - 1 - column}) < ring) continue;
      unsigned sum = 3 * from[cell] + salt + 100 * (column % 3) + field[cell];
      for (const Entry entry : entries) {
        const int y = row + entry.row;
        const int x = column + entry.column;
        const int z = layer + entry.layer;
        const bool is_inside = y >= 0 && y < height && x >= 0 && x < width && z >= 0 && z < depth;
        sum += entry.weight * (is_inside ? from[(y * width + x) * depth + z] : halo_value);
      }
      sum = mix(sum, row, column, layer, width, height, depth);
      if (sum % 7 != 0) to[cell] = sum;
    }
  }
};

template <class Grid>
unsigned* first_cell(const Grid& grid) {
  if constexpr (std::is_invocable_v<Grid, int>) return &grid(0);
  if constexpr (std::is_invocable_v<Grid, int, int>) return &grid(0, 0);
  if constexpr (std::is_invocable_v<Grid, int, int, int>) return &grid(0, 0, 0);
}

template <class Grid>
Grid grid_of(const std::vector<unsigned>& cells, Extents extents) {
  Grid grid;
  grid.hostAlloc(extents.width, extents.height, extents.depth);
  std::copy(cells.begin(), cells.end(), first_cell(grid));
  return grid;
}

template <class Grid>
std::vector<unsigned> cells_in(const Grid& grid) {
  return {first_cell(grid), first_cell(grid) + grid.size()};
}

template <template <class, class, class> class Stencil, class Grid, class Mask>
void check_methods(Extents extents, int range, bool all_cells, bool keeps_input) {
  std::mt19937 random(extents.cells());
  const auto noise = [&] {
    std::vector<unsigned> cells(extents.cells());
    for (unsigned& cell : cells) cell = random();
    return cells;
  };
  Mask mask(3, Reference::halo_value);
  const std::size_t rank = mask.dimension;
  const int down = rank > 1 ? range : 0;
  const int deep = rank > 2 ? range : 0;
  const Reference reference{extents,
                            rank == 2 && !all_cells ? range : 0,
                            {{-down, range, 0, 2}, {down, -range, -deep, -3}, {0, 0, deep, 4}},
                            noise()};
  for (std::size_t k = 0; const Reference::Entry entry : reference.entries) {
    if constexpr (std::is_same_v<Mask, PSkel::Mask<int>>) mask.set(k++, entry.column, entry.weight);
    if constexpr (std::is_same_v<Mask, PSkel::Mask2D<int>>)
      mask.set(k++, entry.row, entry.column, entry.weight);
    if constexpr (std::is_same_v<Mask, PSkel::Mask3D<int>>)
      mask.set(k++, entry.row, entry.column, entry.layer, entry.weight);
  }
  Extras<Grid> extras{Reference::salt, 3, grid_of<Grid>(reference.field, extents)};
  for (int k = 0; k < 3; ++k) extras.table(k) = 100 * k;
  extras.field.deviceAlloc();
  extras.field.copyToDevice();

  for (const int steps : is_brief() ? std::vector{1, 4} : std::vector{0, 1, 4, 5}) {
    const std::array first{noise(), noise()};
    std::array last = first;
    for (int step = 0; step < steps; ++step)
      reference.take_step(last[step % 2], last[1 - step % 2]);
    for (int method = 0, ran = 1; ran != 0; ++method) {
      INFO("rank ", rank, ", width ", extents.width, ", ", steps, " steps, method ", method);
      Grid input = grid_of<Grid>(first[0], extents);
      Grid output = grid_of<Grid>(first[1], extents);
      Stencil<Grid, Mask, Extras<Grid>> stencil(input, output, mask, extras);
      ran = run_by(stencil, method, steps, 1 + extents.width / 20);
      REQUIRE((ran || method > 0));
      if (ran) REQUIRE(cells_in(output) == last[steps % 2]);
      if (ran) REQUIRE(cells_in(input) == (keeps_input ? first[0] : last[0]));
      input.hostFree();
      output.hostFree();
    }
  }
  extras.table.hostFree();
}

// Each file's Stencil2D is of the version that the file asked for.
template <template <class, class, class> class Stencil2D>
void check_planes(bool all_cells, bool keeps_input) {
  const auto check = check_methods<Stencil2D, PSkel::Array2D<unsigned>, PSkel::Mask2D<int>>;
  check({23, 17}, 2, all_cells, keeps_input);
  check({5, 3}, 2, all_cells, keeps_input);  // Smaller than the range allows.
  if (!is_brief()) check({150, 41}, 1, all_cells, keeps_input);
}

}  // namespace test
