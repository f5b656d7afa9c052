// A box cut into tiles, and the halo that a tile needs.
#pragma once

#include "pskel/containers/geometry.hpp"
#include "pskel/runtime/launch.hpp"

namespace pskel::detail {

// How far beyond a box so many levels read. Every halo's width comes from here.
template <class Integer>
PSKEL_INLINE constexpr Integer halo_width(int radius, Integer levels) {
  return radius * levels;
}

// The place of item `number` among `counts`, which are numbered x first.
template <int Rank = 3, class Integer>
PSKEL_INLINE BasicPoint<Integer> unravel(Integer number, BasicPoint<Integer> counts) {
  const Integer line = Rank > 1 ? number / counts.x : 0;
  const Integer plane = Rank > 2 ? line / counts.y : 0;
  return {number - line * counts.x, line - plane * counts.y, plane};
}

// The tiles at the far faces may be smaller than the rest.
template <class Integer>
struct BasicTiling {
  BasicBox<Integer> cells;
  BasicPoint<Integer> tile;
  BasicPoint<Integer> counts;

  BasicTiling() = default;
  BasicTiling(const BasicBox<Integer>& box, BasicPoint<Integer> size) : cells(box), tile(size) {
    for (int axis = 0; axis < 3; ++axis) {
      counts = counts.with(axis, div_up(box.size()[axis], size[axis]));
    }
  }

  PSKEL_INLINE Integer count() const { return counts.volume(); }

  PSKEL_INLINE BasicBox<Integer> operator[](Integer number) const {
    return at(unravel(number, counts));
  }

  // By its place among the tiles along each axis.
  PSKEL_INLINE BasicBox<Integer> at(BasicPoint<Integer> place) const {
    const auto [x, y, z] = place;
    const auto corner = cells.begin + BasicPoint<Integer>{x * tile.x, y * tile.y, z * tile.z};
    return cells.within({corner, corner + tile});
  }
};

using Tiling = BasicTiling<Index>;

// Calls `visit` with disjoint boxes that together hold the cells of `outer` outside `hole`.
template <class Visit>
void for_each_box_around(const Box& hole, Box outer, const Visit& visit) {
  if (outer.empty()) return;
  const Box inner = hole.within(outer);
  if (inner.empty()) return visit(outer);
  for (int axis = 2; axis >= 0; --axis) {
    if (outer.begin[axis] < inner.begin[axis]) {
      visit(outer.with(axis, outer.begin[axis], inner.begin[axis]));
    }
    if (inner.end[axis] < outer.end[axis])
      visit(outer.with(axis, inner.end[axis], outer.end[axis]));
    outer = outer.with(axis, inner.begin[axis], inner.end[axis]);
  }
}

// The length that cuts `extent` into the fewest pieces of at most `most`, all about equal.
inline Index even_length(Index extent, Index most) {
  return div_up(extent, div_up(extent, larger<Index>(most, 1)));
}

}  // namespace pskel::detail
