// Chemicals that diffuse and feed each other: struct cells of any size, with nothing declared.
#pragma once

#include "bench/solvers/components.hpp"

namespace bench {

// With `HasCorners`, they diffuse along two diagonals too.
template <class Real, int Count, int Rank, bool HasCorners = false>
struct Species : SolverBase<Real, Rank, 1> {
  struct Cell {
    Real amounts[Count];
  };

  // `at` gives a chemical's amount at an offset.
  template <class Read>
  PSKEL_INLINE static Real next(const Read& at, int k) {
    constexpr int z = Rank == 3 ? 1 : 0;
    Real around = at(k, -1, 0, 0) + at(k, 1, 0, 0) + at(k, 0, -1, 0) + at(k, 0, 1, 0);
    if constexpr (Rank == 3) around += at(k, 0, 0, -1) + at(k, 0, 0, 1);
    if constexpr (HasCorners) around += at(k, -1, -1, -z) + at(k, 1, 1, z);
    const Real own = at(k, 0, 0, 0);
    constexpr int neighbours = 2 * Rank + (HasCorners ? 2 : 0);
    return own + (around - neighbours * own) * Real{0.1F} +
           own * (at((k + 1) % Count, 0, 0, 0) - own) * Real{0.05F};
  }

  struct InCells {
    pskel::Neighbours<Cell, Rank> u;
    PSKEL_INLINE Real operator()(int k, int x, int y, [[maybe_unused]] int z) const {
      if constexpr (Rank == 3) {
        return u(x, y, z).amounts[k];
      } else {
        return u(x, y).amounts[k];
      }
    }
  };
  struct InArrays {
    const Components<Real>& a;
    std::int64_t i;
    PSKEL_INLINE Real operator()(int k, int x, int y, int z) const {
      return a.read(a.now[k], i, x, y, z);
    }
  };

  struct Step {
    PSKEL_FN Cell operator()(pskel::Neighbours<Cell, Rank> u) const {
      Cell cell;
      BENCH_UNROLL
      for (int k = 0; k < Count; ++k) cell.amounts[k] = next(InCells{u}, k);
      return cell;
    }
  };

  static auto stencil(const pskel::Array<Real, Rank>* /*fields*/, pskel::edge::Rule edge) {
    return pskel::Stencil(pskel::StaticMask<Rank, 1, !HasCorners>{}, edge, Step{});
  }

  template <int Stage>
  PSKEL_INLINE static void by_hand(const Components<Real>& a, std::int64_t i) {
    Real amounts[Count];
    BENCH_UNROLL
    for (int k = 0; k < Count; ++k) amounts[k] = next(InArrays{a, i}, k);
    BENCH_UNROLL
    for (int k = 0; k < Count; ++k) a.next[k][i] = amounts[k];
  }
};

}  // namespace bench
