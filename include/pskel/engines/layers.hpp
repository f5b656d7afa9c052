// A layer is a grid that a functor reads. In a stencil, layer 0 is the grid and the rest are
// fields.
#pragma once

#include <utility>

namespace pskel::detail {

inline constexpr int most_layers = 17;

template <class T, int Number>
struct Layer {
  using Cell = T;
  static constexpr int number = Number;
};

template <class... Layers>
struct LayerList {};

template <class... Cells, int... Numbers>
LayerList<Layer<Cells, Numbers>...> number_layers(LayerList<Cells...>,
                                                  std::integer_sequence<int, Numbers...>);

template <class... Cells>
using LayersOf = decltype(number_layers(LayerList<Cells...>{},
                                        std::make_integer_sequence<int, sizeof...(Cells)>{}));

}  // namespace pskel::detail
