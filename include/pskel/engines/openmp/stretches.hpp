// The CPU's kernels for maps and folds: each does one stretch of cells, on the calling thread.
#pragma once

#include <exception>
#include <new>

#include "pskel/engines/cellwise.hpp"
#include "pskel/engines/openmp/tuning.hpp"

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

  PSKEL_HOT_LOOP static void map(const void* __restrict erased, const Operands& operands,
                                 Index first, Index count, void* /*total*/) {
    const Functor& functor = *static_cast<const Functor*>(erased);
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

  static void fold(const void* erased, const Operands& operands, Index first, Index count,
                   void* total) {
    new (total) typename Operation::Total(fold_tree(*static_cast<const Functor*>(erased), count,
                                                    operands.input<Layers>() + first...));
  }

 private:
  template <class Result>
  static void map_values(const Functor& functor, Result* output, Index count,
                         const typename Layers::Cell*... inputs) {
    vectorised(count,
               [=, &functor](Index n) { output[n] = Operation::map(functor, inputs[n]...); });
  }

  // The tree's shape depends on the count alone, and keeps the cells in their order.
  template <class Fold = Operation>
  static typename Fold::Total fold_tree(const Functor& functor, Index count,
                                        const typename Layers::Cell*... inputs) {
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
