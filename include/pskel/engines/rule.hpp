// A user's functor, with the types and boundary values that a kernel needs to call it.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "pskel/containers/neighbours.hpp"
#include "pskel/containers/slot.hpp"
#include "pskel/engines/pass.hpp"
#include "pskel/engines/weighted_sum.hpp"

namespace pskel::detail {

template <class T, int Number>
struct Layer {
  using Cell = T;
  static constexpr int number = Number;
};

template <class... Layers>
struct LayerList {};

template <class Functor, class Cell>
concept HasGhost = requires(const Functor& functor, Cell inside, Face face, Site site) {
  functor.ghost(inside, face, site);
};

// Every kernel is a template of Rule, so this namespace sets all of them apart.
inline namespace PSKEL_BUILD {

template <class Mask, class ResultCell, class Functor, class GridLayer, class... FieldLayers>
struct Rule {
  using Cell = typename GridLayer::Cell;
  using Result = ResultCell;
  using Layers = LayerList<GridLayer, FieldLayers...>;
  static constexpr int layer_count = 1 + sizeof...(FieldLayers);
  static constexpr int rank = Mask::rank;

  using MaskType = Mask;
  static constexpr bool has_static_mask = is_static_mask<Mask>;

  // WeightedSum over a run-time Mask. Its loop over the entries goes outside the loop over cells.
  static constexpr bool sums_entries = std::is_same_v<Functor, WeightedSum>;

  Functor functor;
  Mask mask;
  Slots<Cell, 2 * Mask::rank> constants;

  // The new value of one cell. Each engine has its own `source`, which knows where the cells lie.
  template <class Source>
  PSKEL_INLINE Result update(const Source& source) const {
    return call(source.template neighbours<GridLayer>(),
                source.template neighbours<FieldLayers>()...);
  }

  // What the grid holds at a site beyond one or more walls. `cell_at` gives the cells inside them.
  template <class CellAt>
  PSKEL_INLINE Cell beyond_walls(const Domain& domain, Point site, std::int64_t step,
                                 const CellAt& cell_at) const {
    Point source = site;
    int constant_face = -1;
    for (int axis = 0; axis < rank; ++axis) {
      const int face = domain.wall_crossed(axis, site);
      if (face < 0) continue;
      source = source.with(axis, domain.map(axis, site[axis]));
      if (domain.edges[face].is_constant) constant_face = face;
    }
    Cell value = constant_face >= 0 ? constants[constant_face] : cell_at(source);

    if constexpr (HasGhost<Functor, Cell>) {
      const Place place = place_of(domain.wrap(site), domain.extent, step);
      for (int axis = 0; axis < rank; ++axis) {
        const int face = domain.wall_crossed(axis, site);
        if (face < 0) continue;
        value = call_ghost(value, static_cast<Face>(face), {place.x, place.y, place.z, step});
      }
    }
    return value;
  }

 private:
  // When device code calls a host function, nvcc shows the line, so these names are the message.
  // NOLINTBEGIN(readability-identifier-naming)
  template <class... Views>
  PSKEL_INLINE Result call(Views... views) const {
    [[maybe_unused]] const Functor& functor_must_be_marked_PSKEL_FN = functor;
    if constexpr (sums_entries) {
      return sum_entries<Result>(views..., mask);
    } else if constexpr (has_static_mask) {
      return static_cast<Result>(functor_must_be_marked_PSKEL_FN(views...));
    } else {
      return static_cast<Result>(functor_must_be_marked_PSKEL_FN(views..., mask));
    }
  }

  PSKEL_INLINE Cell call_ghost(Cell inside, Face face, Site site) const {
    const Functor& ghost_must_be_marked_PSKEL_FN = functor;
    return static_cast<Cell>(ghost_must_be_marked_PSKEL_FN.ghost(inside, face, site));
  }
  // NOLINTEND(readability-identifier-naming)
};

#ifdef PSKEL_REPRODUCIBLE
inline constexpr bool is_reproducible = true;
#else
inline constexpr bool is_reproducible = false;
#endif

}  // namespace PSKEL_BUILD

// The Rule for a grid and fields of these cell types, which it numbers.
template <class Mask, class Result, class Functor, class... Cells, int... Numbers>
Rule<Mask, Result, Functor, Layer<Cells, Numbers>...> number_layers(
    LayerList<Cells...>, std::integer_sequence<int, Numbers...>);

template <class Mask, class Result, class Functor, class... Cells>
using RuleFor = decltype(number_layers<Mask, Result, Functor>(
    LayerList<Cells...>{}, std::make_integer_sequence<int, sizeof...(Cells)>{}));

// A source for Rule::update: the whole mask lies in memory, `offset` cells into each input.
template <int Rank>
struct MemorySource {
  const void* const* inputs;
  Index offset;
  Strides strides;
  Place place;

  template <class Layer>
  PSKEL_INLINE Neighbours<typename Layer::Cell, Rank> neighbours() const {
    return {static_cast<const typename Layer::Cell*>(inputs[Layer::number]) + offset, strides,
            place};
  }
};

}  // namespace pskel::detail
