// The CPU's kernel: the functor, inlined in a vectorised loop along x.
#pragma once

#include <cstdint>
#include <exception>

#include "pskel/engines/rule.hpp"

namespace pskel::detail {

inline constexpr Index cache_line_bytes = 64;

// The loop's own copy of a Sweep. No store can reach it, so its members stay in registers.
template <class Rule>
struct RowWork {
  const Rule& rule;
  const void* inputs[Rule::layer_count];
  Strides strides;
  Index offset;  // Of the row, in the inputs.
  typename Rule::Result* output;
  Place first;
  std::exception_ptr& failure;

  // An exception that leaves a simd loop aborts the program. A functor that cannot throw loses
  // nothing to this handler, which the compiler removes.
  __attribute__((always_inline)) void update(Index x) const noexcept {
    try {
      Place place = first;
      place.x += static_cast<int>(x);
      output[x] = rule.update(MemorySource<Rule::rank>{inputs, offset + x, strides, place});
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }

  __attribute__((always_inline)) void update_range(Index begin, Index count) const noexcept {
#pragma omp simd
    for (Index x = begin; x < begin + count; ++x) update(x);
  }

  // WeightedSum takes `Count` cells through the mask together, so that its loop vectorises.
  template <int Count>
  __attribute__((always_inline)) void sum_row(Index width) const {
    const auto* const cells = static_cast<const typename Rule::Cell*>(inputs[0]) + offset;
    for (Index next = 0; next < width; next += Count) {
      const Index x = smaller(next, width - Count);
      sum_entries_of_run<Count>(output + x, cells + x, 1, strides, rule.mask);
    }
  }

  // The middle of the row is done in whole vectors that start on cache lines. Each ragged end is
  // one more vector, which overlaps the middle: a pure functor may see a cell twice.
  __attribute__((always_inline)) void update_row(Index width) const noexcept {
    constexpr Index cell_bytes = sizeof(typename Rule::Result);
    constexpr Index lanes = cell_bytes == 1 ? 64 : cell_bytes == 2 ? 32 : 16;
    if constexpr (Rule::sums_entries) {
      if (width >= 64) return sum_row<64>(width);
    }
    if (width < lanes || Rule::sums_entries) {
      for (Index x = 0; x < width; ++x) update(x);
      return;
    }
    const auto to_line = -reinterpret_cast<std::uintptr_t>(output) % cache_line_bytes;
    const Index head = static_cast<Index>(to_line) / cell_bytes % lanes;
    const Index middle = (width - head) & -lanes;
    if (head > 0) update_range(0, lanes);
    update_range(head, middle);
    if (head + middle < width) update_range(width - lanes, lanes);
  }
};

// Rows go in ascending order: the ring engine writes each over an input that is no longer needed.
template <class Rule>
__attribute__((always_inline)) inline void sweep_rows(const Rule& rule, Sweep& sweep) {
  const Point size = sweep.size;
  const Point first = sweep.first;
  const Strides output_strides = sweep.output_strides;
  auto* const output = static_cast<typename Rule::Result*>(sweep.output);
  RowWork<Rule> row{
      rule, {}, sweep.input_strides, 0, output, place_of(first, sweep.extent, sweep.step),
      sweep.failure};
  for (int layer = 0; layer < Rule::layer_count; ++layer) row.inputs[layer] = sweep.inputs[layer];

  for (Index z = 0; z < (Rule::rank > 2 ? size.z : 1); ++z) {
    for (Index y = 0; y < (Rule::rank > 1 ? size.y : 1); ++y) {
      row.offset = row.strides.offset({0, y, z});
      row.output = output + output_strides.offset({0, y, z});
      row.first.y = static_cast<int>(first.y + y);
      row.first.z = static_cast<int>(first.z + z);
      row.update_row(size.x);
    }
  }
}

// The same loop for each width of vector, so that users need no -march.
template <class Rule>
__attribute__((flatten)) void sweep_baseline(const void* __restrict rule, Sweep& sweep) {
  sweep_rows(*static_cast<const Rule*>(rule), sweep);
}

#ifdef __x86_64__
template <class Rule>
__attribute__((flatten, target("avx2,fma"))) void sweep_avx2(const void* __restrict rule,
                                                             Sweep& sweep) {
  sweep_rows(*static_cast<const Rule*>(rule), sweep);
}

template <class Rule>
__attribute__((flatten, target("avx512f,avx512bw,avx512dq,avx512vl,avx2,fma"))) void sweep_avx512(
    const void* __restrict rule, Sweep& sweep) {
  sweep_rows(*static_cast<const Rule*>(rule), sweep);
}
#endif

template <class Rule>
SweepKernel sweep_kernel([[maybe_unused]] int vector_bits) {
#ifdef __x86_64__
  if (vector_bits >= 512) return &sweep_avx512<Rule>;
  if (vector_bits >= 256) return &sweep_avx2<Rule>;
#endif
  return &sweep_baseline<Rule>;
}

}  // namespace pskel::detail
