// The benchmark's functors whose cells are structs.
#pragma once

#include "bench/number_models.hpp"

namespace bench {

struct GrayScott {
  struct Cell {
    float u;
    float v;
  };
  static constexpr auto mask = pskel::star<2, 1>;
  static constexpr bool has_field = false;
  float spread_u = 0.16F;
  float spread_v = 0.08F;
  float feed = 0.035F;
  float kill = 0.065F;

  PSKEL_FN static Cell seed(float random) { return {1 - random / 2, random / 4}; }
  // The reaction magnifies rounding errors.
  PSKEL_FN static bool agree(Cell left, Cell right) {
    return is_near(left.u / 256, right.u / 256) && is_near(left.v / 256, right.v / 256);
  }

  template <class Cells>
  PSKEL_FN Cell operator()(Cells c) const {
    const auto [u, v] = c(0, 0);
    const float around_u = c(-1, 0).u + c(1, 0).u + c(0, -1).u + c(0, 1).u - 4 * u;
    const float around_v = c(-1, 0).v + c(1, 0).v + c(0, -1).v + c(0, 1).v - 4 * v;
    return {u + spread_u * around_u - u * v * v + feed * (1 - u),
            v + spread_v * around_v + u * v * v - (feed + kill) * v};
  }
};

// Sound, at eighth order in space. The field sets its speed.
struct Wave {
  struct Cell {
    float now;
    float before;
  };
  static constexpr auto mask = pskel::star<3, 4>;
  static constexpr bool has_field = true;
  float weights[5] = {-3 * 205.0F / 72, 8.0F / 5, -1.0F / 5, 8.0F / 315, -1.0F / 560};

  PSKEL_FN static Cell seed(float random) { return {random, random}; }
  PSKEL_FN static bool agree(Cell left, Cell right) {
    return is_near(left.now / 16, right.now / 16);
  }

  template <class Cells, class Field>
  PSKEL_FN Cell operator()(Cells p, Field speed) const {
    const auto [now, before] = p(0, 0, 0);
    float curvature = weights[0] * now;
    for (int n = 1; n <= 4; ++n) {
      curvature += weights[n] * (p(-n, 0, 0).now + p(n, 0, 0).now + p(0, -n, 0).now +
                                 p(0, n, 0).now + p(0, 0, -n).now + p(0, 0, n).now);
    }
    return {2 * now - before + 128 * speed(0, 0, 0) * curvature, now};
  }
};

// Lattice Boltzmann on D2Q9: nine populations stream in from the neighbours, and collide.
struct Boltzmann {
  struct Cell {
    float populations[9];
  };
  static constexpr auto mask = pskel::box<2, 1>;
  static constexpr bool has_field = false;
  float relaxation = 1.2F;

  PSKEL_FN static float weight(int n) {
    return n == 4 ? 4.0F / 9 : n % 2 == 1 ? 1.0F / 9 : 1.0F / 36;
  }

  PSKEL_FN static Cell seed(float random) {
    Cell cell;
    for (int n = 0; n < 9; ++n) cell.populations[n] = weight(n) * (1 + random / 10);
    return cell;
  }

  PSKEL_FN static bool agree(const Cell& left, const Cell& right) {
    bool all_near = true;
    for (int n = 0; n < 9; ++n)
      all_near = all_near && is_near(left.populations[n], right.populations[n]);
    return all_near;
  }

  template <class Cells>
  PSKEL_FN Cell operator()(Cells c) const {
    Cell cell;
    float* const f = cell.populations;
    float density = 0;
    for (int n = 0; n < 9; ++n) {
      f[n] = c(1 - n % 3, 1 - n / 3).populations[n];
      density += f[n];
    }
    const float across = (f[2] + f[5] + f[8] - f[0] - f[3] - f[6]) / density;
    const float down = (f[6] + f[7] + f[8] - f[0] - f[1] - f[2]) / density;
    const float rest = 1 - 1.5F * (across * across + down * down);
    for (int n = 0; n < 9; ++n) {
      const int dx = n % 3 - 1;
      const int dy = n / 3 - 1;
      const float along = 3 * (static_cast<float>(dx) * across + static_cast<float>(dy) * down);
      f[n] += relaxation * (weight(n) * density * (rest + along + along * along / 2) - f[n]);
    }
    return cell;
  }
};

}  // namespace bench
