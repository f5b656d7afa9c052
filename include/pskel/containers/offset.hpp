// Offset: the way from a cell to one of its neighbours.
#pragma once

#include "pskel/containers/geometry.hpp"

namespace pskel {

/// Written `{dx}`, `{dx, dy}` or `{dx, dy, dz}`. Along the axes that the rank lacks, it is 0.
template <int Rank>
struct Offset {
  int x = 0;
  int y = 0;
  int z = 0;

  Offset() = default;
  PSKEL_FN constexpr Offset(int dx)
    requires(Rank == 1)
      : x(dx) {}
  PSKEL_FN constexpr Offset(int dx, int dy)
    requires(Rank == 2)
      : x(dx), y(dy) {}
  PSKEL_FN constexpr Offset(int dx, int dy, int dz)
    requires(Rank == 3)
      : x(dx), y(dy), z(dz) {}

  PSKEL_FN constexpr int operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Offset&) const = default;
};

namespace detail {

template <int Rank>
PSKEL_INLINE constexpr Point point_of(Offset<Rank> offset) {
  return make_point(offset.x, Rank > 1 ? offset.y : 0, Rank > 2 ? offset.z : 0);
}

template <int Rank>
constexpr Offset<Rank> offset_of(Point point) {
  Offset<Rank> offset;
  offset.x = static_cast<int>(point.x);
  offset.y = static_cast<int>(point.y);
  offset.z = static_cast<int>(point.z);
  return offset;
}

}  // namespace detail
}  // namespace pskel
