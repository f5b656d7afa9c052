// Cutting boxes up.
#pragma once

#include "pskel/containers/geometry.hpp"
#include "pskel/runtime/launch.hpp"

namespace pskel::detail {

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

// A box cut into tiles, numbered x first. Those at the far faces may be smaller.
class Tiles {
 public:
  Tiles(const Box& box, Point tile)
      : box_(box),
        tile_(tile),
        counts_{div_up(box.size().x, tile.x), div_up(box.size().y, tile.y),
                div_up(box.size().z, tile.z)} {}

  Point counts() const { return counts_; }
  Index count() const { return counts_.volume(); }

  Box operator[](Index number) const {
    const Index line = number / counts_.x;
    const Point begin = box_.begin + Point{number % counts_.x * tile_.x, line % counts_.y * tile_.y,
                                           line / counts_.y * tile_.z};
    return box_.within({begin, begin + tile_});
  }

 private:
  Box box_;
  Point tile_;
  Point counts_;
};

// The length that cuts `extent` into the fewest pieces of at most `most`, all about equal.
inline Index even_length(Index extent, Index most) {
  return div_up(extent, div_up(extent, larger<Index>(most, 1)));
}

}  // namespace pskel::detail
