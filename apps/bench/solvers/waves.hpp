// Sound, light and seismic waves. By hand, all of them update in place.
#pragma once

#include "bench/solvers/components.hpp"

namespace bench {

// Leapfrog in time, and eighth order in space. The field sets the speed.
template <int Rank>
struct Acoustic : SolverBase<float, Rank, 4, 1> {
  struct Cell {
    float now;
    float before;
  };
  static constexpr bool is_in_place = true;

  PSKEL_INLINE static float weight(int distance) {
    if (distance == 0) return -Rank * 205.0F / 72;
    return distance == 1 ? 1.6F : distance == 2 ? -0.2F : distance == 3 ? 8.0F / 315 : -1.0F / 560;
  }

  struct Step {
    PSKEL_FN Cell operator()(pskel::Neighbours<Cell, 2> p,
                             pskel::Neighbours<float, 2> speed) const {
      float sum = weight(0) * p(0, 0).now;
      for (int n = 1; n <= 4; ++n) {
        sum += weight(n) * (p(-n, 0).now + p(n, 0).now + p(0, -n).now + p(0, n).now);
      }
      return {2 * p(0, 0).now - p(0, 0).before + 0.05F * speed(0, 0) * sum, p(0, 0).now};
    }

    PSKEL_FN Cell operator()(pskel::Neighbours<Cell, 3> p,
                             pskel::Neighbours<float, 3> speed) const {
      const Cell centre = p(0, 0, 0);
      float sum = weight(0) * centre.now;
      for (int n = 1; n <= 4; ++n) {
        sum += weight(n) * (p(-n, 0, 0).now + p(n, 0, 0).now + p(0, -n, 0).now + p(0, n, 0).now +
                            p(0, 0, -n).now + p(0, 0, n).now);
      }
      return {2 * centre.now - centre.before + 0.05F * speed(0, 0, 0) * sum, centre.now};
    }
  };

  static auto stencil(const pskel::Array<float, Rank>* fields, pskel::edge::Rule edge) {
    constexpr auto mask = pskel::star<Rank, 4>;
    return pskel::Stencil(mask, edge,
                          pskel::stage(mask, Step{}, pskel::leapfrog<&Cell::now, &Cell::before>),
                          fields[0]);
  }

  template <int Stage>
  PSKEL_INLINE static void by_hand(const Components<float>& a, std::int64_t i) {
    const float* const p = a.now[0];
    float sum = weight(0) * a.read(p, i);
    BENCH_UNROLL
    for (int n = 1; n <= 4; ++n) {
      float ring = a.read(p, i, -n) + a.read(p, i, n) + a.read(p, i, 0, -n) + a.read(p, i, 0, n);
      if constexpr (Rank == 3) ring = ring + a.read(p, i, 0, 0, -n) + a.read(p, i, 0, 0, n);
      sum += weight(n) * ring;
    }
    a.now[1][i] = 2 * a.read(p, i) - a.now[1][i] + 0.05F * a.read(a.fields[0], i) * sum;
  }

  static void turn(Components<float>& arrays) { std::swap(arrays.now[0], arrays.now[1]); }
};

// A scheme of two stages, each of which updates its own components from the other's.
template <int Radius, int FieldCount>
struct Staggered : SolverBase<float, 3, Radius, FieldCount> {
  static constexpr int stages = 2;
  static constexpr bool is_in_place = true;

  static void turn(Components<float>& /*arrays*/) {}
};

// Maxwell's equations on Yee's grid. The field is one over the permittivity.
struct Maxwell : Staggered<1, 1> {
  struct Vector {
    float x, y, z;
  };
  struct Cell {
    Vector e, h;
  };
  using Cells = pskel::Neighbours<Cell, 3>;
  static constexpr float courant = 0.4F;

  struct Magnetic {
    PSKEL_FN Cell operator()(Cells u) const {
      Cell c = u(0, 0, 0);
      c.h.x -= courant * (u(0, 1, 0).e.z - c.e.z - u(0, 0, 1).e.y + c.e.y);
      c.h.y -= courant * (u(0, 0, 1).e.x - c.e.x - u(1, 0, 0).e.z + c.e.z);
      c.h.z -= courant * (u(1, 0, 0).e.y - c.e.y - u(0, 1, 0).e.x + c.e.x);
      return c;
    }
  };

  struct Electric {
    PSKEL_FN Cell operator()(Cells u, pskel::Neighbours<float, 3> medium) const {
      Cell c = u(0, 0, 0);
      const float factor = courant * medium(0, 0, 0);
      c.e.x += factor * (c.h.z - u(0, -1, 0).h.z - c.h.y + u(0, 0, -1).h.y);
      c.e.y += factor * (c.h.x - u(0, 0, -1).h.x - c.h.z + u(-1, 0, 0).h.z);
      c.e.z += factor * (c.h.y - u(-1, 0, 0).h.y - c.h.x + u(0, -1, 0).h.x);
      return c;
    }
  };

  static auto stencil(const Field* fields, pskel::edge::Rule edge) {
    using pskel::in_place, pskel::stage, pskel::star_reach;
    return pskel::Stencil(
        pskel::star<3, 1>, edge,
        pskel::chain(stage(star_reach<0, 1, 0, 1, 0, 1>, Magnetic{}, in_place<&Cell::h>),
                     stage(star_reach<-1, 0, -1, 0, -1, 0>, Electric{}, in_place<&Cell::e>)),
        fields[0]);
  }

  // Both stages subtract a curl: the first with forward differences, and the second backward.
  template <int Stage>
  PSKEL_INLINE static void by_hand(const Components<float>& a, std::int64_t i) {
    constexpr int from = Stage == 0 ? 0 : 3;
    constexpr int to = 3 - from;
    constexpr int way = Stage == 0 ? 1 : -1;
    const float* const x = a.now[from];
    const float* const y = a.now[from + 1];
    const float* const z = a.now[from + 2];
    const float factor = Stage == 0 ? courant : courant * a.read(a.fields[0], i);
    const float curl[3] = {
        a.read(z, i, 0, way) - a.read(z, i) - a.read(y, i, 0, 0, way) + a.read(y, i),
        a.read(x, i, 0, 0, way) - a.read(x, i) - a.read(z, i, way) + a.read(z, i),
        a.read(y, i, way) - a.read(y, i) - a.read(x, i, 0, way) + a.read(x, i)};
    float own[3];
    BENCH_UNROLL
    for (int k = 0; k < 3; ++k) own[k] = a.now[to + k][i] - factor * curl[k];
    BENCH_UNROLL
    for (int k = 0; k < 3; ++k) a.now[to + k][i] = own[k];
  }
};

// Velocity and stress on a staggered grid, at fourth order. The fields are the buoyancy and Lamé's
// two parameters.
struct Elastic : Staggered<2, 3> {
  enum Component { vx, vy, vz, xx, yy, zz, xy, xz, yz };
  struct Cell {
    float velocity[3];
    float stress[6];
  };
  using Medium = pskel::Neighbours<float, 3>;

  // Two ways to read a component at an offset.
  struct InCells {
    pskel::Neighbours<Cell, 3> u;
    PSKEL_INLINE float operator()(int k, int x, int y, int z) const {
      return k < xx ? u(x, y, z).velocity[k] : u(x, y, z).stress[k - xx];
    }
  };
  struct InArrays {
    const Components<float>& a;
    std::int64_t i;
    PSKEL_INLINE float operator()(int k, int x, int y, int z) const {
      return a.read(a.now[k], i, x, y, z);
    }
  };

  // `Ahead` is 1 for a forward difference, and 0 for a backward one.
  template <int Axis, int Ahead, class Read>
  PSKEL_INLINE static float slope(const Read& at, Component k) {
    constexpr int x = Axis == 0 ? 1 : 0;
    constexpr int y = Axis == 1 ? 1 : 0;
    constexpr int z = Axis == 2 ? 1 : 0;
    constexpr int n = Ahead;
    return 0.225F * (at(k, n * x, n * y, n * z) - at(k, (n - 1) * x, (n - 1) * y, (n - 1) * z)) -
           0.00833F * (at(k, (n + 1) * x, (n + 1) * y, (n + 1) * z) -
                       at(k, (n - 2) * x, (n - 2) * y, (n - 2) * z));
  }

  template <class Read>
  PSKEL_INLINE static void push(float* velocity, const Read& at, float buoyancy) {
    velocity[0] += buoyancy * (slope<0, 1>(at, xx) + slope<1, 0>(at, xy) + slope<2, 0>(at, xz));
    velocity[1] += buoyancy * (slope<0, 0>(at, xy) + slope<1, 1>(at, yy) + slope<2, 0>(at, yz));
    velocity[2] += buoyancy * (slope<0, 0>(at, xz) + slope<1, 0>(at, yz) + slope<2, 1>(at, zz));
  }

  template <class Read>
  PSKEL_INLINE static void strain(float* stress, const Read& at, float lambda, float mu) {
    const float x = slope<0, 0>(at, vx);
    const float y = slope<1, 0>(at, vy);
    const float z = slope<2, 0>(at, vz);
    stress[0] += lambda * (x + y + z) + 2 * mu * x;
    stress[1] += lambda * (x + y + z) + 2 * mu * y;
    stress[2] += lambda * (x + y + z) + 2 * mu * z;
    stress[3] += mu * (slope<1, 1>(at, vx) + slope<0, 1>(at, vy));
    stress[4] += mu * (slope<2, 1>(at, vx) + slope<0, 1>(at, vz));
    stress[5] += mu * (slope<2, 1>(at, vy) + slope<1, 1>(at, vz));
  }

  struct Push {
    PSKEL_FN Cell operator()(pskel::Neighbours<Cell, 3> u, Medium buoyancy) const {
      Cell c = u(0, 0, 0);
      push(c.velocity, InCells{u}, buoyancy(0, 0, 0));
      return c;
    }
  };

  struct Strain {
    PSKEL_FN Cell operator()(pskel::Neighbours<Cell, 3> u, Medium /*buoyancy*/, Medium lambda,
                             Medium mu) const {
      Cell c = u(0, 0, 0);
      strain(c.stress, InCells{u}, lambda(0, 0, 0), mu(0, 0, 0));
      return c;
    }
  };

  static auto stencil(const Field* fields, pskel::edge::Rule edge) {
    constexpr auto mask = pskel::star<3, 2>;
    return pskel::Stencil(
        mask, edge,
        pskel::chain(pskel::stage(mask, Push{}, pskel::in_place<&Cell::velocity>),
                     pskel::stage(mask, Strain{}, pskel::in_place<&Cell::stress>)),
        fields[0], fields[1], fields[2]);
  }

  template <int Stage>
  PSKEL_INLINE static void by_hand(const Components<float>& a, std::int64_t i) {
    constexpr int first = Stage == 0 ? vx : xx;
    constexpr int count = Stage == 0 ? 3 : 6;
    float own[count];
    BENCH_UNROLL
    for (int k = 0; k < count; ++k) own[k] = a.now[first + k][i];
    if constexpr (Stage == 0) {
      push(own, InArrays{a, i}, a.read(a.fields[0], i));
    } else {
      strain(own, InArrays{a, i}, a.read(a.fields[1], i), a.read(a.fields[2], i));
    }
    BENCH_UNROLL
    for (int k = 0; k < count; ++k) a.now[first + k][i] = own[k];
  }
};

}  // namespace bench
