// A structure of arrays: how people who write solvers by hand keep their cells.
//
// A Solver is one such code, written twice. Its `stencil` is the plainest form for pskel. Its
// `by_hand` updates one cell of one stage, in place where the scheme allows, and `turn` ends a
// step.
#pragma once

#include <cstdint>
#include <pskel/pskel.hpp>

#include "bench/by_hand.hpp"

// Before a loop over a cell's numbers, which must leave no loop inside the one over cells.
#ifdef __NVCC__
#pragma nv_diag_suppress 1675  // nvcc does not know GCC's pragma, but hands it on.
#endif
#ifdef __CUDA_ARCH__
#define BENCH_UNROLL _Pragma("unroll")
#else
#define BENCH_UNROLL _Pragma("GCC unroll 32")
#endif

namespace bench {

inline constexpr int most_components = 19;

template <class Real>
struct Components {
  Real* now[most_components];
  Real* next[most_components];  // Only for a scheme that cannot update in place.
  const Real* fields[3];
  Extent extent;

  // Of a component that this stage does not write. A GPU may then use its read-only cache.
  PSKEL_INLINE Real read(const Real* cells, std::int64_t index, int dx = 0, int dy = 0,
                         int dz = 0) const {
#ifdef __CUDA_ARCH__
    return __ldg(cells + index + extent.index(dx, dy, dz));
#else
    return cells[index + extent.index(dx, dy, dz)];
#endif
  }
};

// What most solvers have. The edges are fixed in all of them.
template <class Number, int Rank, int Radius, int FieldCount = 0>
struct SolverBase {
  using Real = Number;
  using Field = pskel::Array<Real, Rank>;
  static constexpr int rank = Rank;
  static constexpr int radius = Radius;
  static constexpr int field_count = FieldCount;
  static constexpr int stages = 1;
  static constexpr bool is_in_place = false;

  PSKEL_FN static Real seed(int /*component*/, float random) { return random; }
  static void turn(Components<Real>& arrays) { std::swap(arrays.now, arrays.next); }
};

}  // namespace bench
