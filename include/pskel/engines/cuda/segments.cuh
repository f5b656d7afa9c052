// Thread coarsening. A segment is a few cells in a line that one thread updates together. Their
// masks overlap, so they share loads, and enough loads are in flight to keep the memory busy.
#pragma once

#include "pskel/engines/rule.hpp"

namespace pskel::detail {

// The cells lie `stride` apart, from `offset` in each input. `place_at(n)` is where the nth lies.
template <int Count, int Stage = 0, class Rule, class PlaceAt>
__device__ __forceinline__ Slots<typename Rule::Result, Count> update_segment(
    const Rule& rule, [[maybe_unused]] int stage, const void* const* inputs, Index offset,
    Index stride, Strides strides, const PlaceAt& place_at) {
  if constexpr (Stage + 1 < Rule::stages) {
    if (stage != Stage) {
      return update_segment<Count, Stage + 1>(rule, stage, inputs, offset, stride, strides,
                                              place_at);
    }
  }
  Slots<typename Rule::Result, Count> results;
  if constexpr (Rule::sums_entries) {
    const auto* const first = static_cast<const typename Rule::Cell*>(inputs[0]) + offset;
    sum_entries_of_segment<Count>(&results[0], first, stride, strides, rule.mask);
  } else {
#pragma unroll
    for (int n = 0; n < Count; ++n) {
      results[n] = rule.update(
          MemorySource<Rule::rank>{inputs, offset + n * stride, strides, place_at(n)}, Stage);
    }
  }
  return results;
}

}  // namespace pskel::detail
