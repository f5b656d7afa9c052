// What a Stencil asks of a functor, checked so that each mistake gives one sentence.
#pragma once

#include <type_traits>

#include "pskel/containers/boundary.hpp"
#include "pskel/containers/neighbours.hpp"
#include "pskel/engines/change.hpp"

namespace pskel::detail {

// What can be read off a call operator that is not a template. Others keep these defaults.
template <class Member>
struct Signature {
  static constexpr int parameters = 0;
  using First = void;
};

template <class Result, class Functor, class Head, class... Tail>
struct Signature<Result (Functor::*)(Head, Tail...) const> {
  static constexpr int parameters = 1 + sizeof...(Tail);
  using First = std::remove_cvref_t<Head>;
};

template <class Result, class Functor, class... Parameters>
struct Signature<Result (Functor::*)(Parameters...) const noexcept>
    : Signature<Result (Functor::*)(Parameters...) const> {};

template <class Functor>
struct SignatureOf : Signature<void> {};

template <class Functor>
  requires(requires { &Functor::operator(); })
struct SignatureOf<Functor> : Signature<decltype(&Functor::operator())> {};

template <class View>
inline constexpr int rank_of_view = 0;

template <class T, int Rank>
inline constexpr int rank_of_view<Neighbours<T, Rank>> = Rank;

enum class Mistake {
  none,
  not_an_object,
  not_const,
  wrong_rank,
  wrong_cell,
  wrong_count,
  wrong_parameters,
  wrong_result,
  truncated_result,
  wrong_ghost,
  misplaced_sum,
  chain_changes_cell,
};

// A member that cannot be called must not be ignored, which would give a wrong result in silence.
// If the functor has one of these names, however it is declared, the name is ambiguous here.
struct OptionalMembers {
  int ghost;
  int change;
};

template <class Functor>
struct WithOptionalMembers : Functor, OptionalMembers {};

// Nothing derives from a final class, so of one only the public members can be seen.
template <class Functor, class Cell>
constexpr bool names_ghost() {
  if constexpr (std::is_final_v<Functor>) {
    return requires { &Functor::ghost; } ||
           requires(Functor& functor, Cell cell) { functor.ghost(cell, Face{}, Site{}); };
  } else {
    return !requires { &WithOptionalMembers<Functor>::ghost; };
  }
}

template <class Functor, class Cell>
constexpr bool names_change() {
  if constexpr (std::is_final_v<Functor> || !std::is_class_v<Functor>) {
    return requires { &Functor::change; } ||
           requires(Functor& functor, Cell cell) { functor.change(cell, cell); };
  } else {
    return !requires { &WithOptionalMembers<Functor>::change; };
  }
}

template <class Functor, class Cell>
constexpr bool has_unusable_ghost() {
  if constexpr (HasGhost<Functor, Cell>) {
    using Ghost =
        decltype(std::declval<const Functor&>().ghost(std::declval<Cell>(), Face{}, Site{}));
    return !std::is_convertible_v<Ghost, Cell> ||
           (std::is_floating_point_v<Ghost> && std::is_integral_v<Cell>);
  } else {
    return names_ghost<Functor, Cell>();
  }
}

// `Arguments` are what the functor is called with.
template <class Functor, int Rank, class Result, class Cell, class... Arguments>
constexpr Mistake find_mistake() {
  using Declared = SignatureOf<Functor>;
  constexpr int declared_rank = rank_of_view<typename Declared::First>;
  if constexpr (!std::is_class_v<Functor>) {
    return Mistake::not_an_object;
  } else if constexpr (std::is_invocable_v<const Functor&, Arguments&...>) {
    using Returned = std::remove_cvref_t<std::invoke_result_t<const Functor&, Arguments&...>>;
    if (std::is_same_v<Functor, WeightedSum>) return Mistake::none;  // It rounds by itself.
    if (!std::is_convertible_v<Returned, Result>) return Mistake::wrong_result;
    if (std::is_floating_point_v<Returned> && std::is_integral_v<Result>) {
      return Mistake::truncated_result;
    }
    return has_unusable_ghost<Functor, Cell>() ? Mistake::wrong_ghost : Mistake::none;
  } else if constexpr (std::is_invocable_v<Functor&, Arguments&...>) {
    return Mistake::not_const;
  } else if constexpr (std::is_same_v<Functor, WeightedSum>) {
    return Mistake::misplaced_sum;
  } else if constexpr (declared_rank == 0) {
    return Mistake::wrong_parameters;
  } else if constexpr (declared_rank != Rank) {
    return Mistake::wrong_rank;
  } else if constexpr (Declared::parameters != sizeof...(Arguments)) {
    return Mistake::wrong_count;
  } else {
    return Mistake::wrong_cell;
  }
}

template <class Functor, class Mask, class Result, class Cell, class... Fields>
constexpr Mistake find_mistake_with() {
  constexpr int rank = Mask::rank;
  if constexpr (stage_count<Functor> > 1) {
    if (!std::is_same_v<Result, Cell>) return Mistake::chain_changes_cell;
    const Mistake first =
        find_mistake_with<decltype(Functor::first), Mask, Cell, Cell, Fields...>();
    if (first != Mistake::none) return first;
    return find_mistake_with<decltype(Functor::rest), Mask, Cell, Cell, Fields...>();
  } else if constexpr (is_static_mask<Mask>) {
    return find_mistake<Functor, rank, Result, Cell, Neighbours<Cell, rank>,
                        Neighbours<Fields, rank>...>();
  } else {
    return find_mistake<Functor, rank, Result, Cell, Neighbours<Cell, rank>,
                        Neighbours<Fields, rank>..., const Mask>();
  }
}

// Returns whether the functor is sound, so that the caller can spare the user the errors that
// would follow from the first.
template <class Functor, class Mask, class Result, class Cell, class... Fields>
constexpr bool check_functor() {
  constexpr Mistake mistake = find_mistake_with<Functor, Mask, Result, Cell, Fields...>();
  static_assert(mistake != Mistake::misplaced_sum,
                "pskel: WeightedSum needs a Mask, which holds its weights, and takes no field");
  static_assert(mistake != Mistake::not_an_object,
                "pskel: a functor must be a struct or a lambda, since a function pointer can be "
                "neither inlined nor sent to a GPU");
  static_assert(mistake != Mistake::not_const,
                "pskel: the functor's operator() must be const, since many threads share it");
  static_assert(mistake != Mistake::wrong_rank,
                "pskel: wrong rank: the functor's Neighbours must have the rank of the mask");
  static_assert(mistake != Mistake::wrong_cell,
                "pskel: wrong cell type: each of the functor's Neighbours must have the cell type "
                "of its grid or field");
  static_assert(mistake != Mistake::wrong_count,
                "pskel: the functor must take one Neighbours for the grid and one for each field, "
                "and then the Mask if it is made at run time");
  static_assert(mistake != Mistake::wrong_parameters,
                "pskel: the functor needs a const operator() that takes a Neighbours<Cell, Rank> "
                "for the grid, and one for each field");
  static_assert(mistake != Mistake::wrong_result,
                "pskel: the functor must return a value that converts to the cell type");
  static_assert(mistake != Mistake::truncated_result,
                "pskel: the functor returns a floating-point value into an integer cell: round it "
                "and return an integer");
  static_assert(
      mistake != Mistake::wrong_ghost,
      "pskel: the functor's ghost must be public, and `Cell ghost(Cell, Face, Site) const`");
  static_assert(mistake != Mistake::chain_changes_cell,
                "pskel: a chain's stages share one cell type, which its output must have too");
  return mistake == Mistake::none;
}

// The same for what `run_until` asks besides.
template <class Functor, class Cell>
constexpr bool check_change() {
  using Last = LastStage<Functor>;
  constexpr bool is_sound =
      HasChange<Last, Cell> || (std::is_arithmetic_v<Cell> && !names_change<Last, Cell>());
  static_assert(
      is_sound,
      "pskel: to measure the change of these cells, run_until needs the member `double "
      "change(Cell before, Cell after) const`, public, in the functor, or in a chain's last stage");
  return is_sound;
}

}  // namespace pskel::detail
