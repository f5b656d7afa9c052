// Small functors that several suites share.
#pragma once

#include <pskel/pskel.hpp>

namespace test {

// The cell at an offset, for functors that serve every rank.
template <class T, int Rank>
PSKEL_FN T read_at(pskel::Neighbours<T, Rank> u, int dx, [[maybe_unused]] int dy = 0,
                   [[maybe_unused]] int dz = 0) {
  if constexpr (Rank == 1) {
    return u(dx);
  } else if constexpr (Rank == 2) {
    return u(dx, dy);
  } else {
    return u(dx, dy, dz);
  }
}

struct AddOne {
  template <class T, int Rank>
  PSKEL_FN T operator()(pskel::Neighbours<T, Rank> u) const {
    return read_at(u, 0) + 1;
  }
};

// The sum over box<Rank, Radius>.
template <int Radius>
struct BoxSum {
  template <class T, int Rank>
  PSKEL_FN T operator()(pskel::Neighbours<T, Rank> u) const {
    constexpr int down = Rank > 1 ? Radius : 0;
    constexpr int deep = Rank > 2 ? Radius : 0;
    T sum = 0;
    for (int dz = -deep; dz <= deep; ++dz) {
      for (int dy = -down; dy <= down; ++dy) {
        for (int dx = -Radius; dx <= Radius; ++dx) sum += read_at(u, dx, dy, dz);
      }
    }
    return sum;
  }
};

// Three weights along one axis, at the offsets -1, 0 and 1.
struct Weights {
  int axis = 0;
  float before = 1;
  float centre = 1;
  float after = 1;

  template <int Rank>
  PSKEL_FN float operator()(pskel::Neighbours<float, Rank> u) const {
    const int dx = axis == 0 ? 1 : 0;
    const int dy = axis == 1 ? 1 : 0;
    const int dz = axis == 2 ? 1 : 0;
    return before * read_at(u, -dx, -dy, -dz) + centre * read_at(u, 0) +
           after * read_at(u, dx, dy, dz);
  }
};

struct Diffuse {
  float alpha = 0.2F;

  PSKEL_FN float operator()(pskel::Neighbours<float, 2> u) const {
    return u(0, 0) + alpha * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0));
  }
};

struct AddField {
  template <int Rank>
  PSKEL_FN int operator()(pskel::Neighbours<int, Rank> u,
                          pskel::Neighbours<int, Rank> field) const {
    return read_at(u, 0) + read_at(field, -1);
  }
};

}  // namespace test
