// The CPU's kernels for maps and folds: each does one stretch of cells, on the calling thread.
#pragma once

#include <exception>
#include <new>

#include "pskel/engines/cellwise.hpp"
#include "pskel/engines/openmp/tuning.hpp"
#include "pskel/runtime/device.hpp"

PSKEL_BEGIN_SIMD_LOOPS
namespace pskel::detail {

// An exception that leaves a simd loop aborts the program, so the first is kept until its end.
template <class Body>
PSKEL_FLAT void vectorised(Index count, const Body& body) {
  std::exception_ptr failure;
  const auto guarded = [&](Index n) noexcept {
    try {
      body(n);
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  };
  PSKEL_SIMD_LOOP
  for (Index n = 0; n < count; ++n) guarded(n);
  if (failure) std::rethrow_exception(failure);
}

template <class Operation, class Layers = typename Operation::Layers>
struct Stretch;

template <class Operation, class... Layers>
struct Stretch<Operation, LayerList<Layers...>> {
  using Functor = typename Operation::Functor;

  // The same loop for each width of vector, as in sweep.hpp. A fold in order is never vectorised.
  static StretchKernel kernel() {
    if constexpr (is_fold && !requires { requires Operation::ignores_order; }) {
      return &fold_in_order;
    } else {
#ifdef __x86_64__
      const int vector_bits = cpu_info().vector_bits;
      if (vector_bits >= 512) return &in_avx512;
      if (vector_bits >= 256) return &in_avx2;
#endif
      return &in_baseline;
    }
  }

 private:
  static constexpr bool is_fold = requires { typename Operation::Total; };

  PSKEL_HOT_LOOP static void in_baseline(const void* __restrict functor, const Operands& operands,
                                         Index first, Index count, void* total) {
    in_vectors(*static_cast<const Functor*>(functor), operands, first, count, total);
  }

#ifdef __x86_64__
  PSKEL_HOT_LOOP PSKEL_AVX2 static void in_avx2(const void* __restrict functor,
                                                const Operands& operands, Index first, Index count,
                                                void* total) {
    in_vectors(*static_cast<const Functor*>(functor), operands, first, count, total);
  }

  PSKEL_HOT_LOOP PSKEL_AVX512 static void in_avx512(const void* __restrict functor,
                                                    const Operands& operands, Index first,
                                                    Index count, void* total) {
    in_vectors(*static_cast<const Functor*>(functor), operands, first, count, total);
  }
#endif

  PSKEL_FLAT static void in_vectors(const Functor& functor, const Operands& operands, Index first,
                                    Index count, void* total) {
    if constexpr (is_fold) {
      new (total) typename Operation::Total(
          fold_in_lanes(functor, count, operands.input<Layers>() + first...));
    } else {
      map(functor, operands, first, count);
    }
  }

  PSKEL_FLAT static void map(const Functor& functor, const Operands& operands, Index first,
                             Index count) {
    auto* const output = static_cast<typename Operation::Result*>(operands.output) + first;
    if constexpr (sizeof...(Layers) > 0) {
      map_values(functor, output, count, operands.input<Layers>() + first...);
    } else {
      for (Index done = 0; done < count;) {
        const Point start = operands.position_of(first + done);
        const Index length = smaller(count - done, operands.cells.end.x - start.x);
        vectorised(length, [&functor, start, row = output + done](Index n) {
          row[n] = Operation::map(functor, start + Point{n, 0, 0});
        });
        done += length;
      }
    }
  }

  static void fold_in_order(const void* erased, const Operands& operands, Index first, Index count,
                            void* total) {
    new (total) typename Operation::Total(fold_tree(*static_cast<const Functor*>(erased), count,
                                                    operands.input<Layers>() + first...));
  }

  template <class Result>
  PSKEL_FLAT static void map_values(const Functor& functor, Result* output, Index count,
                                    const typename Layers::Cell*... inputs) {
    vectorised(count,
               [=, &functor](Index n) { output[n] = Operation::map(functor, inputs[n]...); });
  }

  // Asks for as many bytes as the lanes are about to read, but further on.
  template <class Cell>
  PSKEL_FLAT static void fetch_ahead(const Cell* cells) {
    const auto* const ahead = reinterpret_cast<const std::byte*>(cells) + fold_lookahead_bytes;
    for (Index byte = 0; byte < fold_lanes * Index{sizeof(Cell)}; byte += cache_line_bytes)
      __builtin_prefetch(ahead + byte);
  }

  // Each lane has a total of its own. There are as many on every machine, so all round alike. A
  // lane adds up only so many cells in a row, which bounds its error.
  template <class Fold = Operation>
  PSKEL_FLAT static typename Fold::Total fold_in_lanes(const Functor& functor, Index count,
                                                       const typename Layers::Cell*... inputs) {
    using Total = typename Fold::Total;
    const Index whole = count / fold_lanes * fold_lanes;
    if (whole == 0) return fold_tree(functor, count, inputs...);
    Total totals[fold_lanes];
    for (Index first = 0; first < whole; first += lane_leaf_cells) {
      Total leaf[fold_lanes];
      const Index end = smaller(first + lane_leaf_cells, whole);
      for (int lane = 0; lane < fold_lanes; ++lane)
        leaf[lane] = Operation::map(functor, inputs[first + lane]...);
      for (Index n = first + fold_lanes; n < end; n += fold_lanes) {
        (fetch_ahead(inputs + n), ...);
        PSKEL_ROLLED_SIMD_LOOP
        for (int lane = 0; lane < fold_lanes; ++lane) {
          leaf[lane] =
              Operation::combine(functor, leaf[lane], Operation::map(functor, inputs[n + lane]...));
        }
      }
      for (int lane = 0; lane < fold_lanes; ++lane) {
        totals[lane] =
            first == 0 ? leaf[lane] : Operation::combine(functor, totals[lane], leaf[lane]);
      }
    }
    for (int half = fold_lanes / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half; ++lane)
        totals[lane] = Operation::combine(functor, totals[lane], totals[lane + half]);
    }
    if (whole == count) return totals[0];
    return Operation::combine(functor, totals[0],
                              fold_tree(functor, count - whole, inputs + whole...));
  }

  // The tree's shape depends on the count alone, and keeps the cells in their order.
  template <class Fold = Operation>
  __attribute__((noinline)) static typename Fold::Total fold_tree(
      const Functor& functor, Index count, const typename Layers::Cell*... inputs) {
    constexpr Index leaf = leaf_cells;
    if (count == leaf) return fold_eights<leaf>(functor, inputs...);
    if (count == 1) return Operation::map(functor, *inputs...);
    const Index half = count > leaf ? (count / leaf + 1) / 2 * leaf : count / 2;
    // As an argument, GCC would fold it last. It would then walk memory backwards, unprefetched.
    const typename Fold::Total left = fold_tree(functor, half, inputs...);
    return Operation::combine(functor, left, fold_tree(functor, count - half, inputs + half...));
  }

  // Each eight is a small tree, whose branches do not wait for each other.
  template <Index Count, class Fold = Operation>
  PSKEL_HOT_LOOP static typename Fold::Total fold_eights(const Functor& functor,
                                                         const typename Layers::Cell*... inputs) {
    typename Fold::Total total = fold_few<8>(functor, inputs...);
    for (Index n = 8; n < Count; n += 8) {
      total = Operation::combine(functor, total, fold_few<8>(functor, inputs + n...));
    }
    return total;
  }

  template <int Count, class Fold = Operation>
  static typename Fold::Total fold_few(const Functor& functor,
                                       const typename Layers::Cell*... inputs) {
    if constexpr (Count == 1) {
      return Operation::map(functor, *inputs...);
    } else {
      return Operation::combine(functor, fold_few<Count / 2>(functor, inputs...),
                                fold_few<Count / 2>(functor, inputs + Count / 2 ...));
    }
  }
};

}  // namespace pskel::detail
PSKEL_END_SIMD_LOOPS
