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

/// A mask known at compile time, with a reach for each side. Name one as `star_reach` or
/// `box_reach`.
template <bool IsStar, int... Reach>
struct ReachMask {
  static_assert(sizeof...(Reach) == 2 || sizeof...(Reach) == 4 || sizeof...(Reach) == 6,
                "pskel: a reach is a low and a high offset for each of 1, 2 or 3 axes");
  static_assert(
      [] {
        int side = 0;
        return ((side++ % 2 == 0 ? Reach <= 0 : Reach >= 0) && ...);
      }(),
      "pskel: along each axis, a reach needs low <= 0 <= high");

  static constexpr int rank = sizeof...(Reach) / 2;
  static constexpr int radius = [] {
    int most = 0;
    ((most = detail::larger(most, detail::larger(Reach, -Reach))), ...);
    return most;
  }();
  static constexpr bool is_star = IsStar;
};

/// `star_reach<x_low, x_high[, y_low, y_high[, z_low, z_high]]>`: those offsets along each axis.
template <int... Reach>
inline constexpr ReachMask<true, Reach...> star_reach{};

/// Every cell that lies within those offsets on all axes.
template <int... Reach>
inline constexpr ReachMask<false, Reach...> box_reach{};

namespace detail {

// Whether a mask may reach less far than its radius on some side.
template <class Mask>
inline constexpr bool is_lopsided_mask = true;

template <int Rank, int Radius, bool IsStar>
inline constexpr bool is_lopsided_mask<StaticMask<Rank, Radius, IsStar>> = false;

template <class Mask>
inline constexpr bool is_static_mask = false;

template <int Rank, int Radius, bool IsStar>
inline constexpr bool is_static_mask<StaticMask<Rank, Radius, IsStar>> = true;

template <bool IsStar, int... Reach>
inline constexpr bool is_static_mask<ReachMask<IsStar, Reach...>> = true;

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

  // Whether all its offsets are among the other's.
  constexpr bool lies_within(const Footprint& other) const {
    int axes = 0;
    for (int low = 0; low < 6; low += 2) {
      if (reach[low] > other.reach[low] || reach[low + 1] > other.reach[low + 1]) return false;
      axes += reach[low] + reach[low + 1] > 0 ? 1 : 0;
    }
    return is_star || axes <= 1 || !other.is_star;
  }
};

PSKEL_INLINE constexpr bool is_on_an_axis(Point offset) {
  return offset.x != 0 ? (offset.y | offset.z) == 0 : offset.y == 0 || offset.z == 0;
}

// Keeps a functor's reads within its mask. Where both are constants, nothing is left of the check.
struct Fence {
  BasicPoint<int> low;
  BasicPoint<int> high;
  bool is_star = false;

  PSKEL_INLINE static constexpr Fence around(int radius, bool is_star) {
    return {{-radius, -radius, -radius}, {radius, radius, radius}, is_star};
  }

  PSKEL_INLINE static constexpr Fence of(const Footprint& mask) {
    return {{-mask.reach[0], -mask.reach[2], -mask.reach[4]},
            {mask.reach[1], mask.reach[3], mask.reach[5]},
            mask.is_star};
  }

  // Plain comparisons in the offset's own type, which a compiler drops where it knows their range.
  template <class Integer>
  PSKEL_INLINE constexpr bool contains(BasicPoint<Integer> offset) const {
    const auto [x, y, z] = offset;
    return x >= low.x && x <= high.x && y >= low.y && y <= high.y && z >= low.z && z <= high.z &&
           (!is_star || is_on_an_axis({x, y, z}));
  }

  // All ones for an offset outside the mask, and else zero. It is made of sign bits, since GCC
  // would not vectorise a loop with those comparisons in it.
  PSKEL_INLINE Index stray_bits(Point offset) const {
    const auto [x, y, z] = offset;
    const Index too_far =
        (x - low.x) | (high.x - x) | (y - low.y) | (high.y - y) | (z - low.z) | (high.z - z);
    const Index off_axis = ((x | -x) & (y | -y)) | ((x | -x | y | -y) & (z | -z));
    return (too_far | (is_star ? off_axis : 0)) >> 63;
  }
};

PSKEL_FN constexpr Footprint with_points_counted(Footprint mask) {
  mask.points = 1;
  for (int low = 0; low < 6; low += 2) {
    const Index across = Index{mask.reach[low]} + mask.reach[low + 1];
    const Index points = mask.points + across * (mask.is_star ? 1 : mask.points);
    mask.points = static_cast<int>(smaller<Index>(points, INT32_MAX));
  }
  return mask;
}

template <int Rank, int Radius, bool IsStar>
PSKEL_FN constexpr Footprint footprint_of(StaticMask<Rank, Radius, IsStar> /*mask*/) {
  Footprint footprint{{}, IsStar};
  for (int face = 0; face < 2 * Rank; ++face) footprint.reach[face] = Radius;
  return with_points_counted(footprint);
}

template <bool IsStar, int... Reach>
PSKEL_FN constexpr Footprint footprint_of(ReachMask<IsStar, Reach...> /*mask*/) {
  return with_points_counted({{larger(Reach, -Reach)...}, IsStar});
}

template <int Rank, int Radius, bool IsStar>
PSKEL_INLINE constexpr bool is_in_mask(StaticMask<Rank, Radius, IsStar> /*mask*/, Point offset) {
  return Fence::around(Radius, IsStar).contains(offset);
}

}  // namespace detail
}  // namespace pskel
