// Thread coarsening. A segment is a few cells in a line that one thread updates together. Their
// masks overlap, so they share loads, and enough loads are in flight to keep the memory busy.
#pragma once

#include "pskel/engines/rule.hpp"

namespace pskel::detail {

// The segment starts at `first`, and goes on by `way`. `source_at` gives a cell's MemorySource.
template <int Count, int Stage = 0, class Rule, class Cell, class SourceAt>
__device__ __forceinline__ Slots<typename Rule::Result, Count> update_segment(
    const Rule& rule, [[maybe_unused]] int stage, Cell first, Cell way, const SourceAt& source_at) {
  if constexpr (Stage + 1 < Rule::stages) {
    if (stage != Stage) return update_segment<Count, Stage + 1>(rule, stage, first, way, source_at);
  }
  Slots<typename Rule::Result, Count> results;
  MemorySource<Rule::rank> source = source_at(first);
  const Index offset = source.offset;
  const Index stride = source.strides.offset({way.x, way.y, way.z});
  if constexpr (Rule::sums_entries) {
    const auto* const cells = static_cast<const typename Rule::Cell*>(source.inputs[0]) + offset;
    sum_entries_of_segment<Count>(&results[0], cells, stride, source.strides, rule.mask);
  } else {
#pragma unroll
    for (int n = 0; n < Count; ++n) {
      source = source_at(first + way * n);
      source.offset =
          offset + n * stride;  // The same, in a form that shows which loads are shared.
      results[n] = rule.update(source, Stage);
    }
  }
  return results;
}

}  // namespace pskel::detail
