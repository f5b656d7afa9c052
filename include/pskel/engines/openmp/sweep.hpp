// The CPU's kernel: the functor, inlined in a vectorised loop along x.
#pragma once

#include <cstdint>
#include <exception>

#include "pskel/engines/rule.hpp"

PSKEL_BEGIN_SIMD_LOOPS
namespace pskel::detail {

// Rows that are updated together share their loads, which bound a light functor's speed. Fours,
// and pairs in 3D, were slower for want of registers.
template <class Rule>
constexpr int rows_together() {
  if constexpr (Rule::has_static_mask && Rule::rank == 2 && sizeof(typename Rule::Cell) <= 8) {
    return footprint_of(typename Rule::MaskType{}).points <= 25 ? 2 : 1;
  } else {
    return 1;
  }
}

// The loop's own copy of a Sweep. No store can reach it, so its members stay in registers.
template <class Rule, int Stage>
struct RowWork {
  using Result = typename Rule::Result;

  const Rule& rule;
  const void* inputs[Rule::layer_count];
  Strides strides;
  Seam seam;
  Index offset;  // Of the first row, in the inputs.
  Result* output;
  Index output_pitch;
  Place first;
  std::exception_ptr& failure;

  // Column x of the rows from `Row` on. All are read before any is written.
  template <int Rows, int Row = 0>
  PSKEL_FLAT void update_column(Index x) const {
    Place place = first;
    place.x += static_cast<int>(x);
    place.y += Row;
    // Not const: GCC would then keep a struct in memory, and not vectorise.
    Result result = rule.update(
        MemorySource<Rule::rank>{inputs, offset + Row * strides.row + x, strides, place, seam},
        Stage);
    if constexpr (Row + 1 < Rows) update_column<Rows, Row + 1>(x);
    output[Row * output_pitch + x] = result;
  }

  // An exception that leaves a simd loop aborts the program. A functor that cannot throw loses
  // nothing to this handler, which the compiler removes.
  template <int Rows>
  PSKEL_FLAT void update(Index x) const noexcept {
    try {
      update_column<Rows>(x);
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }

  template <int Rows>
  PSKEL_FLAT void update_vectors(Index start, Index count) const noexcept {
#pragma omp simd
    for (Index n = 0; n < count; ++n) update<Rows>(start + n);
  }

  // The middle of a row is done in whole vectors that start on cache lines. Each ragged end is one
  // more vector, which overlaps the middle: a pure functor may see a cell twice.
  template <int Rows>
  PSKEL_FLAT void update_rows(Index width) const noexcept {
    const auto to_line = -reinterpret_cast<std::uintptr_t>(output) % cache_line_bytes;
    const auto head = static_cast<Index>(to_line / sizeof(Result) % lanes);
    const Index middle = (width - head) & -lanes;
    if (head > 0) update_vectors<Rows>(0, lanes);
    update_vectors<Rows>(head, middle);
    if (head + middle < width) update_vectors<Rows>(width - lanes, lanes);
  }

  // WeightedSum takes a stretch of cells through the mask together, so that its loop vectorises.
  PSKEL_FLAT void sum_row(Index width) const {
    const auto* const cells = static_cast<const typename Rule::Cell*>(inputs[0]) + offset;
    for (Index next = 0; next < width; next += lanes) {
      const Index x = smaller(next, width - lanes);
      sum_entries_of_run<lanes>(output + x, cells + x, 1, strides, rule.mask, seam);
    }
  }

  // Returns how many rows it took.
  PSKEL_FLAT int update_next_rows(Index width, bool may_pair) const {
    if (width < lanes) {
      for (Index x = 0; x < width; ++x) update<1>(x);
    } else if constexpr (Rule::sums_entries) {
      sum_row(width);
    } else if (rows_together<Rule>() > 1 && may_pair) {
      update_rows<rows_together<Rule>()>(width);
      return rows_together<Rule>();
    } else {
      update_rows<1>(width);
    }
    return 1;
  }

  static constexpr Index lanes = sizeof(Result) == 1 || Rule::sums_entries ? 64
                                 : sizeof(Result) == 2                     ? 32
                                                                           : 16;
};

// Rows go in ascending order: the ring engine writes each over an input that is no longer needed.
template <int Stage = 0, class Rule>
PSKEL_FLAT void sweep_rows(const Rule& rule, Sweep& sweep) {
  if constexpr (Stage + 1 < Rule::stages) {
    if (sweep.moment.stage != Stage) return sweep_rows<Stage + 1>(rule, sweep);
  }
  const Point size = sweep.size;
  const Point first = sweep.first;
  const Strides output_strides = sweep.output_strides;
  auto* const output = static_cast<typename Rule::Result*>(sweep.output);
  RowWork<Rule, Stage> row{rule,
                           {},
                           sweep.input_strides,
                           Rule::rank == 3 ? sweep.seam : Seam{},
                           0,
                           output,
                           output_strides.row,
                           place_of(first, sweep.extent, sweep.moment.step),
                           sweep.failure};
  for (int layer = 0; layer < Rule::layer_count; ++layer) row.inputs[layer] = sweep.inputs[layer];

  for (Index z = 0; z < (Rule::rank > 2 ? size.z : 1); ++z) {
    for (Index y = 0; y < (Rule::rank > 1 ? size.y : 1);) {
      row.offset = row.strides.offset({0, y, z});
      row.output = output + output_strides.offset({0, y, z});
      row.first.y = static_cast<int>(first.y + y);
      row.first.z = static_cast<int>(first.z + z);
      // Hides how these two change, or GCC would keep a pointer on the stack for each read.
      asm("" : "+r"(row.offset), "+r"(row.output));
      sweep.lookahead.fetch_some();
      y += row.update_next_rows(size.x, sweep.pairs_rows && y + 1 < size.y);
    }
  }
}

// The same loop for each width of vector, so that users need no -march.
template <class Rule>
PSKEL_HOT_LOOP void sweep_baseline(const void* __restrict rule, Sweep& sweep) {
  sweep_rows(*static_cast<const Rule*>(rule), sweep);
}

#ifdef __x86_64__
template <class Rule>
PSKEL_HOT_LOOP PSKEL_AVX2 void sweep_avx2(const void* __restrict rule, Sweep& sweep) {
  sweep_rows(*static_cast<const Rule*>(rule), sweep);
}

template <class Rule>
PSKEL_HOT_LOOP PSKEL_AVX512 void sweep_avx512(const void* __restrict rule, Sweep& sweep) {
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
PSKEL_END_SIMD_LOOPS
