// Solvers with one number a cell. A Formula gives its `next` from any kind of neighbours.
#pragma once

#include "bench/solvers/components.hpp"

namespace bench {

template <class Formula, class Number, int FieldCount>
struct Scalar : SolverBase<Number, decltype(Formula::mask)::rank, decltype(Formula::mask)::radius,
                           FieldCount> {
  using Cell = Number;
  using Cells = pskel::Neighbours<Cell, Scalar::rank>;

  struct Step {
    PSKEL_FN Cell operator()(Cells u) const { return Formula::next(u, u); }
    PSKEL_FN Cell operator()(Cells u, Cells field) const { return Formula::next(u, field); }
  };

  static auto stencil([[maybe_unused]] const typename Scalar::Field* fields,
                      pskel::edge::Rule edge) {
    if constexpr (FieldCount > 0) {
      return pskel::Stencil(Formula::mask, edge, pskel::stage(Formula::reach, Step{}), fields[0]);
    } else {
      return pskel::Stencil(Formula::mask, edge, Step{});
    }
  }

  struct InArray {
    const Components<Cell>& a;
    const Cell* cells;
    std::int64_t i;

    PSKEL_INLINE Cell operator()(int x, int y, int z = 0) const {
      return a.read(cells, i, x, y, z);
    }
  };

  template <int Stage>
  PSKEL_INLINE static void by_hand(const Components<Cell>& a, std::int64_t i) {
    a.next[0][i] = Formula::next(InArray{a, a.now[0], i}, InArray{a, a.fields[0], i});
  }
};

// Conduction through a medium that varies.
struct VaryingConduction {
  static constexpr auto mask = pskel::star<3, 1>;
  static constexpr auto reach = mask;

  template <class Cells>
  PSKEL_INLINE static double inflow(Cells u, Cells k, int x, int y, int z) {
    return (k(0, 0, 0) + k(x, y, z)) * (u(x, y, z) - u(0, 0, 0));
  }

  template <class Cells>
  PSKEL_INLINE static double next(Cells u, Cells k) {
    return u(0, 0, 0) +
           0.07 * (inflow(u, k, -1, 0, 0) + inflow(u, k, 1, 0, 0) + inflow(u, k, 0, -1, 0) +
                   inflow(u, k, 0, 1, 0) + inflow(u, k, 0, 0, -1) + inflow(u, k, 0, 0, 1));
  }
};

// A weather model's horizontal diffusion, with limited fluxes: a 3D grid, and no reach along z.
struct HorizontalDiffusion {
  static constexpr auto mask = pskel::box<3, 2>;
  static constexpr auto reach = pskel::box_reach<-2, 2, -2, 2, 0, 0>;

  template <class Cells>
  PSKEL_INLINE static double bend(Cells u, int x, int y) {
    return 4 * u(x, y, 0) - u(x - 1, y, 0) - u(x + 1, y, 0) - u(x, y - 1, 0) - u(x, y + 1, 0);
  }

  template <class Cells>
  PSKEL_INLINE static double flux(Cells u, int x, int y, int dx, int dy) {
    const double raw = bend(u, x + dx, y + dy) - bend(u, x, y);
    return raw * (u(x + dx, y + dy, 0) - u(x, y, 0)) > 0 ? 0 : raw;
  }

  template <class Cells>
  PSKEL_INLINE static double next(Cells u, Cells k) {
    const double outflow =
        flux(u, 0, 0, 1, 0) - flux(u, -1, 0, 1, 0) + flux(u, 0, 0, 0, 1) - flux(u, 0, -1, 0, 1);
    return u(0, 0, 0) - 0.02 * k(0, 0, 0) * outflow;
  }
};

// The mean of 27 cells. For pskel it is the loop nest that everyone first writes.
struct BoxMean {
  static constexpr auto mask = pskel::box<3, 1>;

  PSKEL_INLINE static float next(pskel::Neighbours<float, 3> u, pskel::Neighbours<float, 3> /*k*/) {
    float sum = 0;
    for (int z = -1; z <= 1; ++z) {
      for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) sum += u(x, y, z);
      }
    }
    return sum * (1.0F / 27);
  }

  template <class Cells>
  PSKEL_INLINE static float next(Cells u, Cells /*k*/) {
    float sum = 0;
    BENCH_UNROLL
    for (int n = 0; n < 27; ++n) sum += u(n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1);
    return sum * (1.0F / 27);
  }
};

// Cahn and Hilliard's equation: a Laplacian of a Laplacian.
struct CahnHilliard {
  static constexpr auto mask = pskel::box<2, 2>;

  template <class Cells>
  PSKEL_INLINE static float potential(Cells u, int x, int y) {
    const float c = u(x, y);
    return c * c * c - c - 0.5F * (u(x - 1, y) + u(x + 1, y) + u(x, y - 1) + u(x, y + 1) - 4 * c);
  }

  template <class Cells>
  PSKEL_INLINE static float next(Cells u, Cells /*k*/) {
    return u(0, 0) + 0.01F * (potential(u, -1, 0) + potential(u, 1, 0) + potential(u, 0, -1) +
                              potential(u, 0, 1) - 4 * potential(u, 0, 0));
  }
};

}  // namespace bench
