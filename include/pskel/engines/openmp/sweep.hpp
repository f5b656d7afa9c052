// The CPU's kernels: each takes a box of cells through one level, row after row.
#pragma once

#include "pskel/engines/openmp/part_rule.hpp"
#include "pskel/engines/openmp/split_row.hpp"

PSKEL_BEGIN_SIMD_LOOPS
namespace pskel::detail {

// Returns how many rows it took. It stops at a row with a bad offset or index. An output of structs
// comes again as restricted pointers, which is what lets the loop be vectorised: one for the upper
// row of each pair, and one for the lower.
using SweepKernel = Index (*)(const void* rule, Sweep& sweep, void* upper, void* lower);

template <class Rule, int Stage, bool IsSplit, int VectorBytes>
PSKEL_FLAT void copy_inputs(RowWork<Rule, Stage, IsSplit, VectorBytes>& row) {
  for (int layer = 0; layer < Rule::layer_count; ++layer)
    row.inputs[layer] = row.sweep.inputs[layer];
  if constexpr (IsSplit) {
    [&]<int... Numbers>(std::integer_sequence<int, Numbers...>) {
      ((row.words[Numbers] = row.sweep.input_words[Numbers]), ...);
    }(WordNumbers<typename Rule::Cell>{});
    [&]<int... Numbers>(std::integer_sequence<int, Numbers...>) {
      ((row.row_routes[Numbers] = row.sweep.routes.rows[Numbers - row.radius]), ...);
      ((row.plane_routes[Numbers] = row.sweep.routes.planes[Numbers - row.radius]), ...);
    }(std::make_integer_sequence<int, 2 * RowWork<Rule, Stage, true, VectorBytes>::radius + 1>{});
  }
}

// Calls `visit` with the output's offset of each row that is to be taken, and with how many rows go
// together. Rows go in ascending order: a ring writes each over an input that is no longer needed.
template <Checking Way, class Work, class Visit>
PSKEL_FLAT Index for_each_row(Work& row, int rank, int rows_together, const Visit& visit) {
  Sweep& sweep = row.sweep;
  const Point size = sweep.size;
  const Point first = sweep.first;
  const Strides output = sweep.output.strides;
  for (Index z = 0; z < (rank > 2 ? size.z : 1); ++z) {
    for (Index y = 0; y < (rank > 1 ? size.y : 1);) {
      row.offset = row.strides.offset({0, y, z});
      Index written = output.offset({0, y, z});
      row.first.y = static_cast<int>(first.y + y);
      row.first.z = static_cast<int>(first.z + z);
      // This hides how the two change, or GCC would keep a pointer on the stack for each read. And
      // no access moves past it, since a row of a ring may overwrite what the row before has read.
      asm volatile("" : "+r"(row.offset), "+r"(written) : : "memory");
      if (Way != Checking::audit) sweep.lookahead.fetch_some();
      const int rows = y + 1 < size.y ? rows_together : 1;
      unsigned has_strayed = 0;
      PSKEL_INLINE_CALL has_strayed = visit(written, rows);
      if (has_strayed != 0 && Way != Checking::done) return z * size.y + y;
      y += rows;
    }
  }
  return size.y * size.z;
}

template <Checking Way, bool IsSplit, int VectorBytes, int Stage, class Rule>
PSKEL_FLAT Index sweep_stage(const Rule& rule, Sweep& sweep, void* upper, void* lower) {
  using Result = typename Rule::Result;
  RowWork<Rule, Stage, IsSplit, VectorBytes> row{rule, sweep};
  copy_inputs(row);
  const Index width = sweep.size.x;
  const Index begin = sweep.middle_begin;
  const auto end_for = [&](Index least) {
    return sweep.middle_end - begin < least ? begin : sweep.middle_end;
  };

  assume_checking<Way>();
  if constexpr (Way == Checking::audit) {
    const Index end = end_for(1);
    return for_each_row<Way>(row, Rule::rank, 1, [&](Index /*written*/, int /*rows*/) {
      return row.audit(begin, end, width);
    });
  } else if constexpr (writes_split_rows<Rule, IsSplit>) {
    auto split = [&]<int... Numbers>(std::integer_sequence<int, Numbers...>) {
      return SplitRow<Rule, Stage, IsSplit, VectorBytes>{row, {sweep.output_words[Numbers]...}};
    }(WordNumbers<Result>{});
    const Index end = end_for(split.vector_cells);
    return for_each_row<Way>(row, Rule::rank, 1, [&](Index written, int /*rows*/) {
      split.row = written * Index{sizeof(Result)};
      return split.update(begin, end, width);
    });
  } else {
    const Index end = end_for(row.vector_cells);
    const Index pitch = sweep.output.strides.row;
    // Pairs are not worth their time to compile for the oldest vectors.
    constexpr int most_rows = VectorBytes > 16 ? rows_together<Rule, IsSplit>() : 1;
    const int together = sweep.pairs_rows ? most_rows : 1;
    return for_each_row<Way>(row, Rule::rank, together, [&](Index written, int rows) {
      row.output[0] = static_cast<Result*>(upper) + written;
      row.output[1] = static_cast<Result*>(lower) + written + (rows > 1 ? pitch : 0);
      return row.template update<most_rows>(begin, end, width, rows);
    });
  }
}

template <Checking Way, bool IsSplit, int VectorBytes, int Stage, class Part, class Rule>
PSKEL_FLAT Index sweep_part(const Rule& rule, Sweep& sweep, void* upper, void* lower) {
  if constexpr (!Part::is_last) {
    if (sweep.part != Part::number) {
      return sweep_part<Way, IsSplit, VectorBytes, Stage, typename Part::Next>(rule, sweep, upper,
                                                                               lower);
    }
  }
  PartRule<Rule, Stage, Part> part(rule, sweep);
  return sweep_stage<Way, IsSplit, VectorBytes, 0>(part, sweep, upper, lower);
}

template <Checking Way, bool IsSplit, int VectorBytes, int Stage = 0, class Rule>
PSKEL_FLAT Index sweep_rows(const Rule& rule, Sweep& sweep, void* upper, void* lower) {
  if constexpr (Stage + 1 < Rule::stages) {
    if (sweep.moment.stage != Stage) {
      return sweep_rows<Way, IsSplit, VectorBytes, Stage + 1>(rule, sweep, upper, lower);
    }
  }
  if constexpr (is_pipeline<StageOf<Stage, decltype(Rule::functor)>>) {
    return sweep_part<Way, IsSplit, VectorBytes, Stage, FirstPart<Rule, Stage>>(rule, sweep, upper,
                                                                                lower);
  } else {
    return sweep_stage<Way, IsSplit, VectorBytes, Stage>(rule, sweep, upper, lower);
  }
}

// The same loop for each width of vector, so that users need no -march.
template <class Rule, Checking Way, bool IsSplit>
PSKEL_HOT_LOOP Index sweep_baseline(const void* __restrict rule, Sweep& sweep,
                                    void* __restrict upper, void* __restrict lower) {
  return sweep_rows<Way, IsSplit, 16>(*static_cast<const Rule*>(rule), sweep, upper, lower);
}

#ifdef __x86_64__
template <class Rule, Checking Way, bool IsSplit>
PSKEL_HOT_LOOP PSKEL_AVX2 Index sweep_avx2(const void* __restrict rule, Sweep& sweep,
                                           void* __restrict upper, void* __restrict lower) {
  return sweep_rows<Way, IsSplit, 32>(*static_cast<const Rule*>(rule), sweep, upper, lower);
}

template <class Rule, Checking Way, bool IsSplit>
PSKEL_HOT_LOOP PSKEL_AVX512 Index sweep_avx512(const void* __restrict rule, Sweep& sweep,
                                               void* __restrict upper, void* __restrict lower) {
  return sweep_rows<Way, IsSplit, 64>(*static_cast<const Rule*>(rule), sweep, upper, lower);
}
#endif

template <class Rule, Checking Way, bool IsSplit>
SweepKernel sweep_kernel([[maybe_unused]] int vector_bits) {
#ifdef __x86_64__
  if (vector_bits >= 512) return &sweep_avx512<Rule, Way, IsSplit>;
  if (vector_bits >= 256) return &sweep_avx2<Rule, Way, IsSplit>;
#endif
  return &sweep_baseline<Rule, Way, IsSplit>;
}

// Flattened for the same reason as step_cells.
template <bool IsSplit, class Rule>
__attribute__((cold, flatten)) void sweep_singly(const Rule& rule, Sweep& sweep, Index first_row) {
  using Result = typename Rule::Result;
  constexpr std::uint8_t detours = Detour::folded | detours_of_rows<IsSplit>;
  const int stage = sweep.moment.stage;
  const Strides strides = sweep.input_strides;
  for (Index row = first_row; row < sweep.size.y * sweep.size.z; ++row) {
    for (Point cell{0, row % sweep.size.y, row / sweep.size.y}; cell.x < sweep.size.x; ++cell.x) {
      const Place place = place_of(sweep.first + cell, sweep.extent, sweep.moment.step);
      const RowSource<Rule::rank> source{
          {sweep.inputs, strides.offset(cell), strides, place, sweep.seam},
          sweep.input_words,
          strides.offset(cell.with(0, 0)),
          cell.x,
          &sweep.fold,
          sweep.routes};
      if constexpr (Rule::facts.updates > 0) {
        check_promise<Reading::by_index, detours>(rule, source, stage, sweep.first + cell);
      }
      const Result result = rule.template update<Reading::by_index, detours>(source, stage);
      if (sweep.output.cells != nullptr) sweep.output.store(cell, result);
    }
  }
}

template <bool IsSplit, int Stage, class Part, class Rule>
void sweep_part_singly(const Rule& rule, Sweep& sweep, Index first_row) {
  if (sweep.part == Part::number) {
    sweep_singly<IsSplit>(PartRule<Rule, Stage, Part>(rule, sweep), sweep, first_row);
  } else if constexpr (!Part::is_last) {
    sweep_part_singly<IsSplit, Stage, typename Part::Next>(rule, sweep, first_row);
  }
}

// Takes the rows that a kernel left, one cell after another, so that a fault throws.
template <class Rule, bool IsSplit, int Stage = 0>
__attribute__((cold)) void sweep_with_care(const void* erased_rule, Sweep& sweep, Index first_row) {
  const Rule& rule = *static_cast<const Rule*>(erased_rule);
  if constexpr (Rule::has_pipeline && Stage + 1 < Rule::stages) {
    if (sweep.moment.stage != Stage)
      return sweep_with_care<Rule, IsSplit, Stage + 1>(erased_rule, sweep, first_row);
  }
  if constexpr (is_pipeline<StageOf<Stage, decltype(Rule::functor)>>) {
    sweep_part_singly<IsSplit, Stage, FirstPart<Rule, Stage>>(rule, sweep, first_row);
  } else {
    sweep_singly<IsSplit>(rule, sweep, first_row);
  }
}

}  // namespace pskel::detail
PSKEL_END_SIMD_LOOPS
