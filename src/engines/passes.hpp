// Carries a plan out, pass after pass.
#pragma once

#include <functional>

#include "engines/engine.hpp"

namespace pskel::detail {

// Two grids that a plan's passes write in turn. With none, they update the input in place.
struct Turns {
  void* first;
  void* second;

  // The order in which the last pass writes `last`.
  static Turns ending_in(void* last, void* other, const Plan& plan) {
    return count_passes(plan) % 2 == 1 ? Turns{last, other} : Turns{other, last};
  }
};

// Advances `pass.target` by the plan's levels. The earlier passes take wider boxes: all that the
// later ones will read. It leaves `pass` ready to go on, with the result as its first input.
// With `wait_for_halo`, the input outside the target is still on its way: the first pass takes the
// cells that do not need it, and then waits.
void take_passes(Engine& engine, const Plan& plan, Pass& pass, Turns turns,
                 std::function<void()> wait_for_halo = nullptr);

}  // namespace pskel::detail
