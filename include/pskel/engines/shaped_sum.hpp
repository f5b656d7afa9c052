// WeightedSum over a Mask that turns out to be a small star or box. With its offsets known to the
// compiler, it runs as fast as a functor written for that shape.
#pragma once

#include <type_traits>

#include "pskel/engines/weighted_sum.hpp"

namespace pskel::detail {

template <class... Shapes>
struct ShapeList {};

// Each shape here costs a program that uses WeightedSum as much compile time as one more functor.
template <int Rank>
using CommonShapes = std::conditional_t<
    Rank == 1, ShapeList<StaticMask<1, 1, true>>,
    std::conditional_t<
        Rank == 2,
        ShapeList<StaticMask<2, 1, true>, StaticMask<2, 1, false>, StaticMask<2, 2, false>>,
        ShapeList<StaticMask<3, 1, true>, StaticMask<3, 1, false>>>>;

template <class Shape, class Weight, class Result>
struct ShapedSum {
  static constexpr int rank = Shape::rank;
  static constexpr int side = 2 * Shape::radius + 1;
  static constexpr int places = side * (rank > 1 ? side : 1) * (rank > 2 ? side : 1);

  Weight weights[places] = {};

  // The offsets of the box around the shape, in the order of memory.
  PSKEL_INLINE static constexpr Point offset_at(int place) {
    return {place % side - Shape::radius, rank > 1 ? place / side % side - Shape::radius : 0,
            rank > 2 ? place / side / side - Shape::radius : 0};
  }

  // Takes the weights of a mask with exactly this shape's offsets; otherwise returns false.
  bool adopt(const Mask<Weight, rank>& mask, bool must_keep_order) {
    if (mask.size() != footprint_of(Shape{}).points) return false;
    for (int place = 0, expected = 0; place < places; ++place) {
      if (!is_in_mask(Shape{}, offset_at(place))) continue;
      int k = 0;
      while (k < mask.size() && offset_at(place) != point_of(mask.offset(k))) ++k;
      if (k == mask.size() || (must_keep_order && k != expected++)) return false;
      weights[place] = mask.weight(k);
    }
    return true;
  }

  template <class T>
  PSKEL_INLINE Result operator()(Neighbours<T, rank> u) const {
    Total<Weight, T> total;
    add_from<0>(total, u);
    return total.template as<Result>();
  }

 private:
  // By recursion, since no compiler is bound to unroll a loop.
  template <int Place, class T>
  PSKEL_INLINE void add_from(Total<Weight, T>& total, Neighbours<T, rank> u) const {
    constexpr Point at = offset_at(Place);
    if constexpr (is_in_mask(Shape{}, at)) {
      if constexpr (rank == 1) total.add(weights[Place], u(at.x));
      if constexpr (rank == 2) total.add(weights[Place], u(at.x, at.y));
      if constexpr (rank == 3) total.add(weights[Place], u(at.x, at.y, at.z));
    }
    if constexpr (Place + 1 < places) add_from<Place + 1>(total, u);
  }
};

}  // namespace pskel::detail
