// The stages of a step. A plain functor is a step of one stage.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "pskel/runtime/config.hpp"

namespace pskel::detail {

template <class First, class Rest>
struct Chain;

template <class Functor>
inline constexpr int stage_count = 1;

template <class First, class Rest>
inline constexpr int stage_count<Chain<First, Rest>> = stage_count<First> + stage_count<Rest>;

// A chain within a chain counts as its stages.
template <int Number, class Functor>
PSKEL_INLINE constexpr auto& stage_of(Functor& functor) {
  if constexpr (stage_count<std::remove_const_t<Functor>> == 1) {
    return functor;
  } else if constexpr (Number < stage_count<decltype(functor.first)>) {
    return stage_of<Number>(functor.first);
  } else {
    return stage_of<Number - stage_count<decltype(functor.first)>>(functor.rest);
  }
}

template <int Number, class Functor>
using StageOf = std::remove_reference_t<decltype(stage_of<Number>(std::declval<Functor&>()))>;

template <class First, class Rest>
struct Chain {
  First first;
  Rest rest;

  /// One of the stages, counted from 0.
  template <int Number>
    requires(Number >= 0 && Number < stage_count<Chain>)
  auto& stage() noexcept {
    return stage_of<Number>(*this);
  }

  template <int Number>
    requires(Number >= 0 && Number < stage_count<Chain>)
  const auto& stage() const noexcept {
    return stage_of<Number>(*this);
  }
};

// When a cell is updated.
struct Moment {
  std::int64_t step = 0;
  int stage = 0;
};

// The engines count in levels: one for each stage of each step.
PSKEL_INLINE constexpr Moment moment_after(std::int64_t step, int levels, int stages) {
  return {step + levels / stages, levels % stages};
}

}  // namespace pskel::detail
