// The grid as the engines see it: its extent, the mask's reach, and the rule on each face.
#pragma once

#include "pskel/containers/boundary.hpp"
#include "pskel/containers/geometry.hpp"
#include "pskel/containers/mask.hpp"
#include "pskel/containers/neighbours.hpp"
#include "pskel/engines/tiling.hpp"

namespace pskel::detail {

// The index in [0, extent) that `index` stands for under a rule. It folds as often as need be, so
// a radius may exceed the extent, and it never divides, which is slow on a GPU.
template <class Integer>
PSKEL_INLINE Integer map_index(edge::Rule rule, Integer index, Integer extent) {
  if (rule == edge::Rule::clamp || rule == edge::Rule::fixed || extent == 1) {
    return smaller(larger(index, Integer{0}), extent - 1);
  }
  while (index < 0 || index >= extent) {
    if (rule == edge::Rule::periodic) {
      index += index < 0 ? extent : -extent;
    } else {
      const Integer repeat = rule == edge::Rule::reflect ? 1 : 0;  // Is the edge cell seen twice?
      index = index < 0 ? -index - repeat : (extent - 1) - (index - extent + 1) + repeat;
    }
  }
  return index;
}

// The fused engines do not wrap a periodic axis: they unroll it, and go on past its ends through
// copies of the grid. So such an axis has no faces, and the boxes here go on far beyond it. Every
// other face is a wall.
//
// A domain may be a part of the user's grid, stored by itself. Only the functor is told where the
// part lies. The faces where it was cut are walls that no result depends on.
struct Domain {
  int rank;
  int radius;
  bool is_star;
  int points;  // How many offsets the mask has.
  int stages;
  Index step_reach[face_count];  // How far one step reads towards each face.
  Point extent;
  Edge edges[face_count];
  Box present;  // The cells inside the walls.
  Box updated;  // Those of them that no fixed face holds.
  Box inner;    // The cells of the grid whose whole mask lies in the grid.

  Point origin;            // The position of the first cell, in the user's grid.
  Point grid_extent;       // Of the user's grid.
  unsigned wrapping_axes;  // A bit for each axis along which that is periodic.

  PSKEL_INLINE Box whole() const { return {{}, extent}; }
  PSKEL_INLINE bool is_periodic(int axis) const {
    return edges[2 * axis].rule == edge::Rule::periodic;
  }

  // How far so many levels read along each axis: not at all along those that the rank leaves out.
  PSKEL_INLINE Point halo(Index levels) const {
    const Index width = halo_width(radius, levels);
    return {width, rank > 1 ? width : 0, rank > 2 ? width : 0};
  }

  // How far beyond a box, towards one face, its cells after so many steps depend on the grid.
  Index halo_towards(int face, Index steps) const;

  // The levels of as many whole steps as fit `levels`, and of one at least.
  int whole_steps(int levels) const { return larger(levels / stages, 1) * stages; }

  // The coordinate in the grid that `index` stands for along an axis.
  template <class Integer>
  PSKEL_INLINE Integer map(int axis, Integer index) const {
    const auto length = static_cast<Integer>(extent[axis]);
    if (index >= 0 && index < length) return index;
    return map_index(edges[2 * axis + (index < 0 ? 0 : 1)].rule, index, length);
  }

  // The face that `site` lies beyond along an axis, or -1 if it is inside the walls.
  PSKEL_INLINE int wall_crossed(int axis, Point site) const {
    if (site[axis] < present.begin[axis]) return 2 * axis;
    return site[axis] >= present.end[axis] ? 2 * axis + 1 : -1;
  }

  // A site's coordinate in the user's grid.
  PSKEL_INLINE Index position(int axis, Index index) const {
    const Index unrolled = origin[axis] + index;
    const Index length = grid_extent[axis];
    if ((unrolled >= 0 && unrolled < length) || (wrapping_axes >> axis & 1) == 0) return unrolled;
    return map_index(edge::Rule::periodic, unrolled, length);
  }

  PSKEL_INLINE Point position(Point site) const {
    return {position(0, site.x), position(1, site.y), position(2, site.z)};
  }

  // What the functor is told of a cell of this domain. With no loop, unused parts compile away.
  template <int Rank>
  PSKEL_INLINE Place place(Point cell, std::int64_t step) const {
    const auto along = [&](int axis) -> Index {
      const auto unrolled = static_cast<unsigned>(origin[axis] + cell[axis]);
      const auto length = static_cast<unsigned>(grid_extent[axis]);
      return axis >= Rank ? 0 : unrolled < length ? unrolled : unrolled % length;
    };
    return place_of({along(0), along(1), along(2)}, grid_extent, step);
  }
};

// The ghost cells beyond one face of `present` that a mask reaches from `readers`. A star reaches
// no corner; for a box, a corner belongs to the later axis.
template <class Integer>
PSKEL_INLINE BasicBox<Integer> ghosts_beyond(const BasicBox<Integer>& readers, int face,
                                             const BasicBox<Integer>& present,
                                             BasicPoint<Integer> reach, bool is_star) {
  const int axis = face / 2;
  const BasicBox<Integer> reached = readers.grown(reach);
  BasicBox<Integer> sites = is_star ? readers : reached;
  for (int later = 1; later < 3; ++later) {
    if (later <= axis) continue;
    sites = sites.within(sites.with(later, present.begin[later], present.end[later]));
  }
  return face % 2 == 0 ? sites.with(axis, reached.begin[axis], present.begin[axis])
                       : sites.with(axis, present.end[axis], reached.end[axis]);
}

Domain make_domain(Shape shape, const Footprint& mask, const Edges& edges, int stages = 1);

}  // namespace pskel::detail
