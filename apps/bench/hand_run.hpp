// A model's grids and steps by hand: what a stencil is checked against, and timed beside.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "bench/measure.hpp"
#include "bench/on_cpu.hpp"
#ifdef __CUDACC__
#include "bench/on_gpu.cuh"
#endif

namespace bench {

struct Workload {
  Extent extent;
  int steps;
};

// Grids of 1 GiB in floats, and enough steps for the most fused passes.
inline constexpr Workload gpu_plane{{16384, 16384}, 480};
inline constexpr Workload cpu_plane{{16000, 16000}, 48};
inline constexpr Extent odd_plane{16381, 16001};

// A number in [0, 1) that depends on the index alone.
PSKEL_INLINE float random_at(std::uint64_t index) {
  index = (index + 1) * 0x9e3779b97f4a7c15U;
  index = (index ^ index >> 29) * 0xbf58476d1ce4e5b9U;
  return static_cast<float>(index >> 40) / (1 << 24);
}

template <class Model>
struct Seed {
  typename Model::Cell* cells;
  float* field;

  PSKEL_FN bool operator()(std::int64_t index) const {
    cells[index] = Model::seed(random_at(index));
    if (Model::has_field) field[index] = random_at(~index) / 1024;
    return false;
  }
};

template <class Model>
struct Differs {
  const typename Model::Cell* left;
  const typename Model::Cell* right;

  PSKEL_FN bool operator()(std::int64_t index) const {
    return !Model::agree(left[index], right[index]);
  }
};

template <class T, int Rank>
pskel::Array<T, Rank> make_array(Extent extent) {
  if constexpr (Rank == 1) return pskel::Array<T, 1>(extent.width);
  if constexpr (Rank == 2) return pskel::Array<T, 2>(extent.width, extent.height);
  if constexpr (Rank == 3) return pskel::Array<T, 3>(extent.width, extent.height, extent.depth);
}

inline Extent scaled(Extent full, double scale, int radius) {
  const auto along = [&](int length) {
    const double least = 2 * radius + 1;
    constexpr double most = std::numeric_limits<int>::max();
    return length == 1 ? 1 : static_cast<int>(std::clamp(length * scale, least, most));
  };
  return {along(full.width), along(full.height), along(full.depth)};
}

template <class T, int Rank>
std::string size_of(const pskel::Array<T, Rank>& grid) {
  std::string size = std::to_string(grid.width());
  if (Rank > 1) size += 'x' + std::to_string(grid.height());
  if (Rank > 2) size += 'x' + std::to_string(grid.depth());
  return size;
}

template <class Model, class Machine>
class HandRun {
 public:
  using Cell = typename Model::Cell;
  static constexpr int rank = HandStep<Model>::rank;

  // Fills `grid` and `field` at random. Its own steps start from the same cells.
  HandRun(Machine machine, Wall wall, Extent extent)
      : grid(make_array<Cell, rank>(extent)),
        field(make_array<float, rank>(Model::has_field ? extent : Extent{0})),
        machine_(machine),
        first_(make_array<Cell, rank>(extent)),
        second_(make_array<Cell, rank>(extent)),
        hand_{{},
              extent,
              wall,
              Machine::cells(first_),
              Machine::cells(second_),
              Machine::cells(field)} {
    machine_.count_if(extent.cells(), Seed<Model>{Machine::cells(grid), Machine::cells(field)});
    machine_.copy(hand_.out, Machine::cells(grid), extent.cells());
    turn();
  }

  // Takes the steps that `grid` has taken, and counts the cells in which the two then differ.
  std::int64_t wrong_cells_after(int steps) {
    step_by_hand(steps, 0);
    return machine_.count_if(grid.size(), Differs<Model>{Machine::cells(grid), hand_.in});
  }

  // One step takes as long as the next, so the slower codes are timed on fewer.
  int some_of(int steps) const {
    return static_cast<int>(
        std::clamp<std::int64_t>((1LL << 31) / grid.size(), 8, std::max(steps, 8)));
  }

  // The copy, and the fastest way by hand.
  std::vector<Job> jobs(int steps) {
    const int variant = fastest_variant(
        Machine::variants, steps / 4, [this](int count, int which) { step_by_hand(count, which); });
    const double work = static_cast<double>(grid.size()) * steps;
    return {{work, [this, steps] { copy(steps); }},
            {work, [this, steps, variant] { step_by_hand(steps, variant); }}};
  }

  pskel::Array<Cell, rank> grid;
  pskel::Array<float, rank> field;

 private:
  void turn() { hand_.out = const_cast<Cell*>(std::exchange(hand_.in, hand_.out)); }

  void step_by_hand(int steps, int variant) {
    for (int done = 0; done < steps; ++done, turn()) machine_.step(hand_, variant);
    Machine::finish();
  }

  void copy(int times) {
    for (int done = 0; done < times; ++done, turn()) {
      machine_.copy(hand_.out, hand_.in, hand_.extent.cells());
    }
    Machine::finish();
  }

  Machine machine_;
  pskel::Array<Cell, rank> first_;
  pskel::Array<Cell, rank> second_;
  HandStep<Model> hand_;
};

}  // namespace bench
