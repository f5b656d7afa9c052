// Compiles the kernels of a map or a fold.
#pragma once

#include <memory>

#include "pskel/engines/openmp/stretches.hpp"

#ifdef __CUDACC__
#include "pskel/engines/cuda/folds.cuh"
#include "pskel/engines/cuda/maps.cuh"
#endif

namespace pskel::detail {

// The library compiles this once, where make_shared would be compiled for each functor.
std::shared_ptr<void> own_functor(void* functor, void (*destroy)(void*));

template <class Functor>
void destroy_functor(void* functor) {
  ::delete static_cast<Functor*>(functor);
}

template <class Functor>
std::shared_ptr<void> copy_functor(const void* functor) {
  return own_functor(::new Functor(*static_cast<const Functor*>(functor)),
                     &destroy_functor<Functor>);
}

// How many neighbouring cells a GPU's thread takes: up to 16, within `bytes` of the widest type.
template <class Other, class... Layers>
constexpr int cells_within(std::size_t bytes, LayerList<Layers...> /*layers*/) {
  std::size_t widest = sizeof(Other);
  ((widest = larger(widest, sizeof(typename Layers::Cell))), ...);
  int cells = 16;
  while (cells > 1 && cells * widest > bytes) cells /= 2;
  return cells;
}

inline namespace PSKEL_BUILD {

template <class Operation>
CellwiseKernels compile_map() {
  CellwiseKernels kernels{Stretch<Operation>::kernel()};
#ifdef __CUDACC__
  constexpr int count =
      cells_within<typename Operation::Result>(map_thread_bytes, typename Operation::Layers{});
  kernels.on_gpu = reinterpret_cast<const void*>(&map_kernel<Operation, count>);
  kernels.block_cells = cellwise_threads * count;
#endif
  return kernels;
}

template <class Operation>
CellwiseKernels compile_fold_level() {
  CellwiseKernels kernels{Stretch<Operation>::kernel()};
#ifdef __CUDACC__
  constexpr int count = cells_within<char>(fold_thread_bytes, typename Operation::Layers{});
  kernels.on_gpu = reinterpret_cast<const void*>(&fold_kernel<Operation, count>);
  kernels.block_cells = cellwise_threads * count;
#endif
  return kernels;
}

template <class Operation>
FoldKernels compile_fold() {
  return {sizeof(typename Operation::Total), compile_fold_level<Operation>(),
          compile_fold_level<TotalsOf<Operation>>()};
}

}  // namespace PSKEL_BUILD
}  // namespace pskel::detail
