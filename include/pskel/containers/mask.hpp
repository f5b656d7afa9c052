// Masks: the offsets that a functor may read.
#pragma once

#include "pskel/containers/geometry.hpp"

namespace pskel {

/// A mask known at compile time. Name one as `star<Rank, Radius>` or `box<Rank, Radius>`.
template <int Rank, int Radius, bool IsStar>
struct StaticMask {
  static_assert(Rank >= 1 && Rank <= 3, "pskel: the rank must be 1, 2 or 3");
  static_assert(Radius >= 0, "pskel: a mask's radius cannot be negative");

  static constexpr int rank = Rank;
  static constexpr int radius = Radius;
  static constexpr bool is_star = IsStar;
};

/// The centre, and up to Radius cells from it along each axis.
template <int Rank, int Radius>
inline constexpr StaticMask<Rank, Radius, true> star{};

/// Every cell within Radius of the centre on all axes: the corners too.
template <int Rank, int Radius>
inline constexpr StaticMask<Rank, Radius, false> box{};

namespace detail {

template <class Mask>
inline constexpr bool is_static_mask = false;

template <int Rank, int Radius, bool IsStar>
inline constexpr bool is_static_mask<StaticMask<Rank, Radius, IsStar>> = true;

// What the engines need to know of either kind of mask.
struct Footprint {
  int reach[6] = {};  // Towards each face.
  bool is_star = true;
  int points = 0;

  PSKEL_INLINE constexpr int radius() const {
    int most = 0;
    for (const int distance : reach) most = larger(most, distance);
    return most;
  }
};

PSKEL_INLINE constexpr bool is_on_an_axis(Point offset) {
  return offset.x != 0 ? (offset.y | offset.z) == 0 : offset.y == 0 || offset.z == 0;
}

// Keeps a functor's reads within its mask. Where both are constants, nothing is left of the check.
struct Fence {
  int radius;
  bool is_star;

  // Plain comparisons in the offset's own type, which a compiler drops where it knows their range.
  template <class Integer>
  PSKEL_INLINE constexpr bool contains(BasicPoint<Integer> offset) const {
    const auto [x, y, z] = offset;
    return x >= -radius && x <= radius && y >= -radius && y <= radius && z >= -radius &&
           z <= radius && (!is_star || is_on_an_axis({x, y, z}));
  }

  // All ones for an offset outside the mask, and else zero. It is made of sign bits, since GCC
  // would not vectorise a loop with those comparisons in it.
  PSKEL_INLINE Index stray_bits(Point offset) const {
    const auto [x, y, z] = offset;
    const Index too_far =
        (radius + x) | (radius - x) | (radius + y) | (radius - y) | (radius + z) | (radius - z);
    const Index off_axis = ((x | -x) & (y | -y)) | ((x | -x | y | -y) & (z | -z));
    return (too_far | (is_star ? off_axis : 0)) >> 63;
  }
};

template <int Rank, int Radius, bool IsStar>
PSKEL_FN constexpr Footprint footprint_of(StaticMask<Rank, Radius, IsStar> /*mask*/) {
  Footprint footprint{{}, IsStar, 1};
  for (int axis = 0; axis < Rank; ++axis) {
    footprint.reach[2 * axis] = footprint.reach[2 * axis + 1] = Radius;
    const Index points = footprint.points + Index{2} * Radius * (IsStar ? 1 : footprint.points);
    footprint.points = static_cast<int>(smaller<Index>(points, INT32_MAX));
  }
  return footprint;
}

template <int Rank, int Radius, bool IsStar>
PSKEL_INLINE constexpr bool is_in_mask(StaticMask<Rank, Radius, IsStar> /*mask*/, Point offset) {
  return Fence{Radius, IsStar}.contains(offset);
}

}  // namespace detail
}  // namespace pskel
