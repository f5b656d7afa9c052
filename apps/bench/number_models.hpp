// The benchmark's functors whose cells are numbers.
#pragma once

#include <cstdint>
#include <pskel/pskel.hpp>

namespace bench {

// Two results agree if rounding explains their difference.
template <class T>
PSKEL_FN bool is_near(T left, T right) {
  constexpr T tolerance = sizeof(T) == 4 ? 4e-6 : 1e-13;
  return left - right <= tolerance && right - left <= tolerance;
}

template <class T>
struct RealModel {
  using Cell = T;
  static constexpr bool has_field = false;

  PSKEL_FN static T seed(float random) { return 1 + random; }
  PSKEL_FN static bool agree(T left, T right) { return is_near(left, right); }
};

template <class T, int Rank = 2>
struct Heat : RealModel<T> {
  static constexpr auto mask = pskel::star<Rank, 1>;
  T alpha = static_cast<T>(0.4 / Rank);

  template <class Cells>
  PSKEL_FN T operator()(Cells u) const {
    if constexpr (Rank == 1) {
      return u(0) + alpha * (u(-1) + u(1) - 2 * u(0));
    } else if constexpr (Rank == 2) {
      return u(0, 0) + alpha * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0));
    } else {
      return u(0, 0, 0) + alpha * (u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) +
                                   u(0, 0, -1) + u(0, 0, 1) - 6 * u(0, 0, 0));
    }
  }
};

// A weight of its own for each offset of a mask, in the order of memory. They sum to 1.
template <int Rank, int Radius, bool IsStar>
struct Weights : RealModel<float> {
  static constexpr pskel::StaticMask<Rank, Radius, IsStar> mask{};
  static constexpr int side = 2 * Radius + 1;
  static constexpr int count = IsStar ? 1 + 2 * Rank * Radius : side * side * (Rank > 2 ? side : 1);
  float weights[count];

  Weights() {
    for (int n = 0; n < count; ++n)
      weights[n] = static_cast<float>(2.0 * (n + 1) / (count * (count + 1)));
  }

  // Adds the weights from the Nth on, from one place of the box on. This is no loop, because GCC
  // would not unroll one so long, and could then vectorise neither pskel's code nor the baseline.
  template <int N, int Place, class Cells>
  PSKEL_INLINE float add_from(float sum, Cells u) const {
    constexpr int dx = Place % side - Radius;
    constexpr int dy = Place / side % side - Radius;
    constexpr int dz = Rank > 2 ? Place / side / side - Radius : 0;
    if constexpr (N == count) {
      return sum;
    } else if constexpr (IsStar && (dx != 0) + (dy != 0) + (dz != 0) > 1) {
      return add_from<N, Place + 1>(sum, u);
    } else if constexpr (Rank == 2) {
      return add_from<N + 1, Place + 1>(sum + weights[N] * u(dx, dy), u);
    } else {
      return add_from<N + 1, Place + 1>(sum + weights[N] * u(dx, dy, dz), u);
    }
  }

  template <class Cells>
  PSKEL_FN float operator()(Cells u) const {
    return add_from<0, 0>(0, u);
  }
};

// The same weights, which pskel gets as a Mask with WeightedSum.
template <int Radius, bool IsStar>
struct MaskWeights : Weights<2, Radius, IsStar> {
  pskel::Mask<float, 2> run_time_mask() const {
    pskel::Mask<float, 2> entries;
    for (int dy = -Radius; dy <= Radius; ++dy) {
      for (int dx = -Radius; dx <= Radius; ++dx) {
        if (!IsStar || dx * dy == 0) entries.add({dx, dy}, this->weights[entries.size()]);
      }
    }
    return entries;
  }
};

// Nine offsets, scattered within 10 cells. The hand-written code also gets them at run time.
struct Sparse : Weights<2, 1, false> {
  static constexpr auto mask = pskel::box<2, 10>;
  int across[count] = {-3, 7, -10, 2, 0, 10, -6, 5, -1};
  int down[count] = {-10, -7, -4, -2, 0, 1, 5, 8, 10};

  pskel::Mask<float, 2> run_time_mask() const {
    pskel::Mask<float, 2> entries;
    for (int n = 0; n < count; ++n) entries.add({across[n], down[n]}, weights[n]);
    return entries;
  }

  template <class Cells>
  PSKEL_FN float operator()(Cells u) const {
    float sum = 0;
    for (int n = 0; n < count; ++n) sum += weights[n] * u(across[n], down[n]);
    return sum;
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

  template <class Cells, class Field>
  PSKEL_FN float operator()(Cells t, Field power) const {
    const float sideways = (t(0, -1) + t(0, 1) - 2 * t(0, 0)) + (t(1, 0) + t(-1, 0) - 2 * t(0, 0));
    return t(0, 0) +
           step_over_capacity * (power(0, 0) + to_neighbour * sideways + to_air * (air - t(0, 0)));
  }
};

// Heat in a volume whose conductivity is a field.
struct Conduction : RealModel<float> {
  static constexpr auto mask = pskel::star<3, 1>;
  static constexpr bool has_field = true;

  template <class Cells, class Field>
  PSKEL_FN float operator()(Cells u, Field conductivity) const {
    return Heat<float, 3>{{}, 128 * conductivity(0, 0, 0)}(u);
  }
};

// Advection by a wind that differs from cell to cell, so that the data choose the offsets.
struct Upwind : RealModel<float> {
  static constexpr auto mask = pskel::star<2, 1>;
  static constexpr bool has_field = true;

  template <class Cells, class Field>
  PSKEL_FN float operator()(Cells u, Field wind) const {
    const float speed = 512 * wind(0, 0) - 0.25F;
    const int back = speed > 0 ? -1 : 1;
    return u(0, 0) + (speed > 0 ? speed : -speed) * (u(back, 0) + u(0, back) - 2 * u(0, 0));
  }
};

struct Life {
  using Cell = std::uint8_t;
  static constexpr auto mask = pskel::box<2, 1>;
  static constexpr bool has_field = false;

  PSKEL_FN static Cell seed(float random) { return random < 0.4F ? 1 : 0; }
  PSKEL_FN static bool agree(Cell left, Cell right) { return left == right; }

  template <class Cells>
  PSKEL_FN Cell operator()(Cells c) const {
    const int live =
        c(-1, -1) + c(0, -1) + c(1, -1) + c(-1, 0) + c(1, 0) + c(-1, 1) + c(0, 1) + c(1, 1);
    return (live | c(0, 0)) == 3 ? 1 : 0;
  }
};

// The median of 25 cells. The least and the greatest of any 14 cannot be it, so each round drops
// those two and takes in one more cell.
struct Median : RealModel<float> {
  static constexpr auto mask = pskel::box<2, 2>;

  PSKEL_FN static void order(float& low, float& high) {
    const float least = low < high ? low : high;
    high = low > high ? low : high;
    low = least;
  }

  template <int First, class Cells, int... Middle>
  PSKEL_FN static float narrow(Cells u, float (&kept)[14], std::integer_sequence<int, Middle...>) {
    (order(kept[First], kept[First + 1 + Middle]), ...);
    order(kept[First], kept[13]);
    (order(kept[First + 1 + Middle], kept[13]), ...);
    if constexpr (First == 11) {
      return kept[12];
    } else {
      kept[13] = u((14 + First) % 5 - 2, (14 + First) / 5 - 2);
      return narrow<First + 1>(u, kept, std::make_integer_sequence<int, 11 - First>{});
    }
  }

  template <class Cells>
  PSKEL_FN float operator()(Cells u) const {
    float kept[14];
    for (int n = 0; n < 14; ++n) kept[n] = u(n % 5 - 2, n / 5 - 2);
    return narrow<0>(u, kept, std::make_integer_sequence<int, 12>{});
  }
};

}  // namespace bench
