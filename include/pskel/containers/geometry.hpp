// Points, boxes and shapes. Every rank is held as three axes; the unused ones have extent 1.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

#include "pskel/runtime/config.hpp"

namespace pskel::detail {

// An extent fits an int, but an extent plus a halo need not.
using Index = std::int64_t;

template <class T>
PSKEL_INLINE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
PSKEL_INLINE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class Integer>
struct BasicPoint {
  Integer x = 0;
  Integer y = 0;
  Integer z = 0;

  PSKEL_INLINE constexpr Integer operator[](int axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }

  // This point, with one coordinate replaced.
  PSKEL_INLINE constexpr BasicPoint with(int axis, Integer value) const {
    return {axis == 0 ? value : x, axis == 1 ? value : y, axis == 2 ? value : z};
  }

  PSKEL_INLINE constexpr BasicPoint operator+(BasicPoint b) const {
    return {x + b.x, y + b.y, z + b.z};
  }
  PSKEL_INLINE constexpr BasicPoint operator-(BasicPoint b) const {
    return {x - b.x, y - b.y, z - b.z};
  }
  PSKEL_INLINE constexpr BasicPoint operator*(Integer times) const {
    return {x * times, y * times, z * times};
  }
  PSKEL_INLINE constexpr Integer volume() const { return x * y * z; }
  bool operator==(const BasicPoint&) const = default;
};

using Point = BasicPoint<Index>;

template <class... Indices>
PSKEL_INLINE constexpr Point make_point(Indices... indices) {
  static_assert((!std::is_floating_point_v<Indices> && ...),
                "pskel: indices and offsets must be integers");
  return {static_cast<Index>(indices)...};
}

// The cells from `begin` up to, but not including, `end`.
template <class Integer>
struct BasicBox {
  using Corner = BasicPoint<Integer>;

  Corner begin;
  Corner end;

  PSKEL_INLINE constexpr Corner size() const { return end - begin; }
  PSKEL_INLINE constexpr bool empty() const {
    return begin.x >= end.x || begin.y >= end.y || begin.z >= end.z;
  }
  PSKEL_INLINE constexpr bool contains(Corner p) const {
    return p.x >= begin.x && p.x < end.x && p.y >= begin.y && p.y < end.y && p.z >= begin.z &&
           p.z < end.z;
  }
  PSKEL_INLINE constexpr BasicBox grown(Corner margin) const {
    return {begin - margin, end + margin};
  }

  PSKEL_INLINE constexpr BasicBox moved(Corner way) const { return {begin + way, end + way}; }

  // This box, with its range along one axis replaced.
  PSKEL_INLINE constexpr BasicBox with(int axis, Integer first, Integer last) const {
    return {begin.with(axis, first), end.with(axis, last)};
  }

  // The part of this box that lies within `other`.
  PSKEL_INLINE constexpr BasicBox within(const BasicBox& other) const {
    return {
        {larger(begin.x, other.begin.x), larger(begin.y, other.begin.y),
         larger(begin.z, other.begin.z)},
        {smaller(end.x, other.end.x), smaller(end.y, other.end.y), smaller(end.z, other.end.z)}};
  }

  bool operator==(const BasicBox&) const = default;
};

using Box = BasicBox<Index>;

// Visits a box's cells in the order of memory.
template <class Visit>
void for_each_point(const Box box, const Visit& visit) {
  if (box.empty()) return;
  for (Index z = box.begin.z; z < box.end.z; ++z) {
    for (Index y = box.begin.y; y < box.end.y; ++y) {
      for (Index x = box.begin.x; x < box.end.x; ++x) visit(Point{x, y, z});
    }
  }
}

// How many cells apart two neighbours along y, and two along z, lie in memory.
struct Strides {
  Index row = 0;
  Index plane = 0;

  PSKEL_INLINE constexpr Index offset(Point p) const { return p.x + p.y * row + p.z * plane; }
};

PSKEL_INLINE constexpr Strides dense_strides(Point extent) {
  return {extent.x, extent.x * extent.y};
}

struct Shape {
  int rank = 1;
  Point extent{0, 1, 1};

  bool operator==(const Shape&) const = default;
};

// Takes any integer as an extent, so that one past an int is refused and not wrapped.
[[noreturn]] void refuse_extent(long double extent);

template <class Integer>
Index checked_extent(Integer extent) {
  const auto wide = static_cast<long double>(extent);
  if (wide < 0 || wide > INT32_MAX) refuse_extent(wide);
  return static_cast<Index>(extent);
}

template <class... Extents>
Shape make_shape(Extents... extents) {
  Shape shape{sizeof...(Extents), {1, 1, 1}};
  int axis = 0;
  ((shape.extent = shape.extent.with(axis++, checked_extent(extents))), ...);
  return shape;
}

inline Shape empty_shape(int rank) { return {rank, {0, rank > 1 ? 0 : 1, rank > 2 ? 0 : 1}}; }

// "640 x 480", and "(3, -1)".
std::string to_string(const Shape& shape);
std::string to_string(Point point, int rank);

}  // namespace pskel::detail
