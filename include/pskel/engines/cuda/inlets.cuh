// Shares a run's inlets among a kernel's threads.
#pragma once

#include "pskel/engines/injection.hpp"

namespace pskel::detail {

// The thread of a cell's first inlet takes all of them, so that they are added in their order.
__device__ __forceinline__ bool is_first_of_cell(const Injection& injection, Index number) {
  return number == 0 || injection.inlets[number - 1].cell != injection.inlets[number].cell;
}

// Adds what a cell gets after the step that starts at `step`, from its first inlet on.
__device__ inline void add_inlets(const Injection& injection, Index first, std::int64_t step,
                                  void* cell) {
  const Point point = injection.inlets[first].cell;
  for (Index n = first; n < injection.count && injection.inlets[n].cell == point; ++n) {
    const Inlet& inlet = injection.inlets[n];
    injection.add(inlet, step, static_cast<std::byte*>(cell) + inlet.member.offset);
  }
}

}  // namespace pskel::detail
