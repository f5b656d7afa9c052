// The CPU's kernel: the functor, inlined in a vectorised loop along x.
#pragma once

#include <cstdint>
#include <exception>

#include "pskel/containers/index_check.hpp"
#include "pskel/engines/openmp/lookahead.hpp"
#include "pskel/engines/rule.hpp"

PSKEL_BEGIN_SIMD_LOOPS
namespace pskel::detail {

// One level of a box of cells whose neighbours are all in memory.
struct Sweep {
  const void* inputs[most_layers];  // The box's first cell, in each layer.
  Strides input_strides;
  Seam seam;     // In the first layer, counted from that cell. A box beside one is a single plane.
  Patch output;  // Its origin is that cell too.
  Point first;   // That cell's position in the grid.
  Point size;
  Point extent;
  Moment moment;
  bool pairs_rows;
  Lookahead lookahead;
  std::exception_ptr failure;  // What the functor threw, if it did.
};

// Returns how many rows it took. It stops at a row with a bad offset or index. The output's cells
// come again as restricted pointers, which is what lets the loop be vectorised: one for the upper
// row of each pair, and one for the lower.
using SweepKernel = Index (*)(const void* rule, Sweep& sweep, void* upper, void* lower);

template <class Rule>
constexpr int rows_together() {
  if constexpr (Rule::has_static_mask) {
    return rows_together_of(Rule::rank, sizeof(typename Rule::Cell),
                            footprint_of(typename Rule::MaskType{}).points);
  } else {
    return 1;
  }
}

// Clang weighs inlining a functor's helpers just once, and before it knows that their checks will
// vanish. A call that turns out direct only later makes it weigh them again.
template <class Function>
Function known_later(Function function) {
  return function;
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
  Result* output[2];
  Place first;
  std::exception_ptr& failure;

  PSKEL_FLAT Result next_value(Index x, int row, unsigned& has_strayed) const {
#ifdef __clang__
    return (this->*known_later(&RowWork::call_rule))(x, row, has_strayed);
#else
    return call_rule(x, row, has_strayed);
#endif
  }

  PSKEL_FLAT Result call_rule(Index x, int row, unsigned& has_strayed) const {
    Place place = first;
    place.x += static_cast<int>(x);
    place.y += row;
    // A loop over a Mask's entries is not vectorised, and there a branch is cheaper than a flag.
    return rule.template update<Rule::has_static_mask ? Reading::in_vectors : Reading::by_index>(
        MemorySource<Rule::rank>{inputs, offset + row * strides.row + x, strides, place, seam},
        Stage, &has_strayed);
  }

  // Column x of the rows from `Row` on. All are read before any is written.
  template <int Rows, int Row = 0>
  PSKEL_FLAT void update_column(Index x, unsigned& has_strayed) const {
    // Not const: GCC would then keep a struct in memory, and not vectorise.
    Result result = next_value(x, Row, has_strayed);
    if constexpr (Row + 1 < Rows) update_column<Rows, Row + 1>(x, has_strayed);
    output[Row][x] = result;
  }

  // A loop with one exit can be vectorised. For a functor that cannot throw, the handler vanishes.
  template <int Rows>
  PSKEL_FLAT unsigned update(Index x) const noexcept {
    unsigned has_strayed = 0;
    try {
      update_column<Rows>(x, has_strayed);
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
    return has_strayed;
  }

  template <int Rows>
  PSKEL_FLAT unsigned update_vectors(Index start, Index count) const noexcept {
    unsigned has_strayed = 0;
    PSKEL_SIMD_LOOP
    for (Index n = 0; n < count; ++n) has_strayed |= update<Rows>(start + n);
    return has_strayed;
  }

  // The middle of a row is done in whole vectors that start on cache lines. Each ragged end is one
  // more vector, which overlaps the middle: a pure functor may see a cell twice.
  template <int Rows>
  PSKEL_FLAT unsigned update_rows(Index width) const noexcept {
    const auto to_line = -reinterpret_cast<std::uintptr_t>(output[0]) % cache_line_bytes;
    const auto head = static_cast<Index>(to_line / sizeof(Result) % vector_cells);
    const Index middle = (width - head) & -vector_cells;
    unsigned has_strayed = head > 0 ? update_vectors<Rows>(0, vector_cells) : 0;
    has_strayed |= update_vectors<Rows>(head, middle);
    if (head + middle < width)
      has_strayed |= update_vectors<Rows>(width - vector_cells, vector_cells);
    return has_strayed;
  }

  // WeightedSum takes a stretch of cells through the mask together, so that its loop vectorises.
  PSKEL_FLAT void sum_row(Index width) const {
    const auto* const cells = static_cast<const typename Rule::Cell*>(inputs[0]) + offset;
    for (Index next = 0; next < width; next += vector_cells) {
      const Index x = smaller(next, width - vector_cells);
      sum_entries_of_segment<vector_cells>(output[0] + x, cells + x, 1, strides, rule.mask, seam);
    }
  }

  // Calls the functor on a row for its checks alone. See index_check.hpp.
  PSKEL_FLAT unsigned audit_row(Index width) const {
    unsigned has_strayed = 0;
    for (int x = 0; x < static_cast<int>(width); ++x) {
      audit_verdict = Verdict::sound;
      try {
        next_value(x, 0, has_strayed);
      } catch (...) {  // A stand-in may have caused it. sweep_with_care will find out.
        return 1;
      }
      has_strayed |= static_cast<unsigned>(audit_verdict);
    }
    return has_strayed;
  }

  PSKEL_FLAT unsigned update_rows(Index width, int rows) const {
    unsigned has_strayed = 0;
    if (width < vector_cells) {
      for (Index x = 0; x < width; ++x) has_strayed |= update<1>(x);
    } else if constexpr (Rule::sums_entries) {
      sum_row(width);
    } else if (rows_together<Rule>() > 1 && rows > 1) {
      has_strayed = update_rows<rows_together<Rule>()>(width);
    } else {
      has_strayed = update_rows<1>(width);
    }
    return has_strayed;
  }

  static constexpr Index vector_cells = vector_cells_of(sizeof(Result), Rule::sums_entries);
};

// Rows go in ascending order: the ring engine writes each over an input that is no longer needed.
template <Checking Way, int Stage = 0, class Rule>
PSKEL_FLAT Index sweep_rows(const Rule& rule, Sweep& sweep, void* upper, void* lower) {
  if constexpr (Stage + 1 < Rule::stages) {
    if (sweep.moment.stage != Stage) return sweep_rows<Way, Stage + 1>(rule, sweep, upper, lower);
  }
  const Point size = sweep.size;
  const Point first = sweep.first;
  const Patch output{upper, {}, sweep.output.strides};
  RowWork<Rule, Stage> row{rule,
                           {},
                           sweep.input_strides,
                           Rule::rank == 3 ? sweep.seam : Seam{},
                           0,
                           {},
                           place_of(first, sweep.extent, sweep.moment.step),
                           sweep.failure};
  for (int layer = 0; layer < Rule::layer_count; ++layer) row.inputs[layer] = sweep.inputs[layer];

  assume_checking<Way>();
  for (Index z = 0; z < (Rule::rank > 2 ? size.z : 1); ++z) {
    for (Index y = 0; y < (Rule::rank > 1 ? size.y : 1);) {
      row.offset = row.strides.offset({0, y, z});
      Index written = output.offset({0, y, z});
      row.first.y = static_cast<int>(first.y + y);
      row.first.z = static_cast<int>(first.z + z);
      // This hides how the two change, or GCC would keep a pointer on the stack for each read. And
      // no access moves past it, since a row of a ring may overwrite what the row before has read.
      asm volatile("" : "+r"(row.offset), "+r"(written) : : "memory");
      row.output[0] = static_cast<typename Rule::Result*>(upper) + written;
      row.output[1] = static_cast<typename Rule::Result*>(lower) + written + output.strides.row;
      const bool may_pair = sweep.pairs_rows && y + 1 < size.y && size.x >= row.vector_cells;
      const int rows = Way != Checking::audit && may_pair ? rows_together<Rule>() : 1;
      unsigned has_strayed = 0;
      if constexpr (Way == Checking::audit) {
        has_strayed = row.audit_row(size.x);
      } else {
        sweep.lookahead.fetch_some();
        has_strayed = row.update_rows(size.x, rows);
      }
      if (Way != Checking::done && has_strayed != 0) return z * size.y + y;
      y += rows;
    }
  }
  return size.y * size.z;
}

// The same loop for each width of vector, so that users need no -march.
template <class Rule, Checking Way>
PSKEL_HOT_LOOP Index sweep_baseline(const void* __restrict rule, Sweep& sweep,
                                    void* __restrict upper, void* __restrict lower) {
  return sweep_rows<Way>(*static_cast<const Rule*>(rule), sweep, upper, lower);
}

#ifdef __x86_64__
template <class Rule, Checking Way>
PSKEL_HOT_LOOP PSKEL_AVX2 Index sweep_avx2(const void* __restrict rule, Sweep& sweep,
                                           void* __restrict upper, void* __restrict lower) {
  return sweep_rows<Way>(*static_cast<const Rule*>(rule), sweep, upper, lower);
}

template <class Rule, Checking Way>
PSKEL_HOT_LOOP PSKEL_AVX512 Index sweep_avx512(const void* __restrict rule, Sweep& sweep,
                                               void* __restrict upper, void* __restrict lower) {
  return sweep_rows<Way>(*static_cast<const Rule*>(rule), sweep, upper, lower);
}
#endif

template <class Rule, Checking Way>
SweepKernel sweep_kernel([[maybe_unused]] int vector_bits) {
#ifdef __x86_64__
  if (vector_bits >= 512) return &sweep_avx512<Rule, Way>;
  if (vector_bits >= 256) return &sweep_avx2<Rule, Way>;
#endif
  return &sweep_baseline<Rule, Way>;
}

// Takes the rows that a kernel left, one cell after another, so that a fault throws.
template <class Rule>
__attribute__((cold)) void sweep_with_care(const void* rule, const Sweep& sweep, Index first_row) {
  for (Index row = first_row; row < sweep.size.y * sweep.size.z; ++row) {
    for (Point cell{0, row % sweep.size.y, row / sweep.size.y}; cell.x < sweep.size.x; ++cell.x) {
      const Strides strides = sweep.input_strides;
      const Place place = place_of(sweep.first + cell, sweep.extent, sweep.moment.step);
      sweep.output.at<typename Rule::Result>(cell) = static_cast<const Rule*>(rule)->update(
          MemorySource<Rule::rank>{sweep.inputs, strides.offset(cell), strides, place, sweep.seam},
          sweep.moment.stage);
    }
  }
}

}  // namespace pskel::detail
PSKEL_END_SIMD_LOOPS
