// Moves grids between one process and the ranks that mpirun started.
#pragma once

#include <pskel/mpi.hpp>

#include "support/harness.hpp"

namespace test {

inline int rank_in(MPI_Comm communicator = MPI_COMM_WORLD) {
  int rank = 0;
  MPI_Comm_rank(communicator, &rank);
  return rank;
}

// The same cells, shared among the ranks. Every rank has them all to begin with.
template <class T, int Rank>
pskel::DistributedArray<T, Rank> spread(const pskel::Array<T, Rank>& whole, pskel::Split split = {},
                                        MPI_Comm communicator = MPI_COMM_WORLD) {
  using Spread = pskel::DistributedArray<T, Rank>;
  Spread grid = [&] {
    if constexpr (Rank == 1) return Spread(communicator, split, whole.width());
    if constexpr (Rank == 2) return Spread(communicator, split, whole.width(), whole.height());
    if constexpr (Rank == 3)
      return Spread(communicator, split, whole.width(), whole.height(), whole.depth());
  }();
  pskel::Array<T, Rank> own = grid.local();
  const pskel::Position<Rank> origin = grid.origin();
  T* cell = own.data();
  for (int z = 0; z < own.depth(); ++z) {
    for (int y = 0; y < own.height(); ++y) {
      for (int x = 0; x < own.width(); ++x)
        *cell++ = whole.get(origin.x + x, origin.y + y, origin.z + z);
    }
  }
  grid.set_step(whole.step());
  return grid;
}

// Along each axis alone, across two, or as the library likes.
inline pskel::Split some_split(int rank, unsigned number) {
  const int all = ranks();
  const std::array<pskel::Split, 6> splits{
      {{}, {all}, {all % 2 == 0 ? 2 : 1}, {1, all}, {1, 1, all}, {1, all % 3 == 0 ? 3 : 1}}};
  return splits.at(number % std::array{2, 4, 6}.at(rank - 1));
}

}  // namespace test
