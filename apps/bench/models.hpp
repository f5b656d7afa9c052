// The functors that the benchmark runs.
#pragma once

#include <pskel/pskel.hpp>

namespace bench {

// What the models of one real number share: cells start between 1 and 2, and two results agree if
// rounding explains their difference.
template <class T>
struct RealModel {
  using Cell = T;
  static constexpr bool has_field = false;

  PSKEL_FN static T seed(float random) { return 1 + random; }
  PSKEL_FN static bool agree(T left, T right) {
    constexpr T tolerance = sizeof(T) == 4 ? 4e-6 : 1e-13;
    return left - right <= tolerance && right - left <= tolerance;
  }
};

template <class T>
struct Heat : RealModel<T> {
  static constexpr auto mask = pskel::star<2, 1>;
  T alpha = static_cast<T>(0.2);

  template <class Cells>
  PSKEL_FN T operator()(Cells u) const {
    return u(0, 0) + alpha * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0));
  }
};

// Heat in a wind: five points, each with a weight of its own.
struct Drift : RealModel<float> {
  static constexpr auto mask = pskel::star<2, 1>;
  float centre = 0.25F;
  float west = 0.3125F;
  float east = 0.125F;
  float north = 0.25F;
  float south = 0.0625F;

  template <class Cells>
  PSKEL_FN float operator()(Cells u) const {
    return centre * u(0, 0) + west * u(-1, 0) + east * u(1, 0) + north * u(0, -1) + south * u(0, 1);
  }
};

// Rodinia's chip, with the coefficients of its 512 x 512 grid.
struct Hotspot : RealModel<float> {
  static constexpr auto mask = pskel::star<2, 1>;
  static constexpr bool has_field = true;
  float step_over_capacity = 0.3413F;
  float to_neighbour = 0.1F;
  float to_air = 1.953e-4F;
  float air = 1;

  template <class Cells, class Power>
  PSKEL_FN float operator()(Cells t, Power power) const {
    const float sideways = (t(0, -1) + t(0, 1) - 2 * t(0, 0)) + (t(1, 0) + t(-1, 0) - 2 * t(0, 0));
    return t(0, 0) +
           step_over_capacity * (power(0, 0) + to_neighbour * sideways + to_air * (air - t(0, 0)));
  }
};

}  // namespace bench
