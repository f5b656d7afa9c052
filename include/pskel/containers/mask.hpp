// Masks: the offsets that a functor may read.
#pragma once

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

}  // namespace pskel
