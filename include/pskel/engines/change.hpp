// How much one step changed the cells.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "pskel/engines/rule.hpp"

namespace pskel::detail {

// Of one cell, or of many. A change that is NaN counts as infinite.
struct Change {
  double largest = 0;
  double squares = 0;
};

PSKEL_INLINE Change merged(Change left, Change right) {
  return {larger(left.largest, right.largest), left.squares + right.squares};
}

template <class Functor, class Cell>
concept HasChange = requires(const Functor& functor, Cell cell) {
  static_cast<double>(functor.change(cell, cell));
};

template <class Functor>
using LastStage = StageOf<stage_count<Functor> - 1, Functor>;

// The fold that compares two grids. See engines/cellwise.hpp.
template <class Rule>
struct Comparison {
  using Functor = Rule;
  using Total = Change;
  using Cell = typename Rule::Cell;
  using Layers = LayerList<Layer<Cell, 0>, Layer<Cell, 1>>;

  PSKEL_INLINE static Change map(const Rule& rule, const Cell& before, const Cell& after) {
    const double size = std::fabs(difference(rule, before, after));
    return {std::isnan(size) ? std::numeric_limits<double>::infinity() : size, size * size};
  }

  PSKEL_INLINE static Change combine(const Rule& /*rule*/, Change left, Change right) {
    return merged(left, right);
  }

 private:
  PSKEL_INLINE static double difference(const Rule& rule, const Cell& before, const Cell& after) {
    if constexpr (HasChange<LastStage<decltype(Rule::functor)>, Cell>) {
      // NOLINTNEXTLINE(readability-identifier-naming): the name is nvcc's message, as in Rule.
      const auto& change_must_be_marked_PSKEL_FN = stage_of<Rule::stages - 1>(rule.functor);
      return static_cast<double>(change_must_be_marked_PSKEL_FN.change(before, after));
    } else if constexpr (std::is_integral_v<Cell>) {
      // Without a sign, the greater less the lesser is exact for any two integers.
      return static_cast<double>(static_cast<std::uint64_t>(larger(before, after)) -
                                 static_cast<std::uint64_t>(smaller(before, after)));
    } else {
      return static_cast<double>(after - before);
    }
  }
};

}  // namespace pskel::detail
