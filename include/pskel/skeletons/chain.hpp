// chain: several functors that take turns within one step.
#pragma once

#include <utility>

#include "pskel/engines/stages.hpp"

namespace pskel {

/// Stands in a Stencil in place of a functor. Each stage sees the results of the one before; all
/// share the mask, the fields, the cell type and `u.step()`. `stage<N>()` reaches one of them.
template <class First, class Second, class... Rest>
auto chain(First first, Second second, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return detail::Chain<First, Second>{std::move(first), std::move(second)};
  } else {
    return pskel::chain(std::move(first), pskel::chain(std::move(second), std::move(rest)...));
  }
}

/// A chain of one stage is that stage.
template <class Only>
Only chain(Only only) {
  return only;
}

}  // namespace pskel
