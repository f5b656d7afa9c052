// How a classic container's indices are checked, at no cost to a run's fast loops.
#pragma once

#include "pskel/containers/index_check.hpp"

namespace pskel::detail::classic {

// An index that a container could not serve. Positions are in the order of memory.
struct BadIndex {
  int is_set;  // An int, for atomicCAS.
  int rank;    // 0 for a mask's entries.
  bool is_args;
  bool has_cells;
  Point index;
  Point extent;
};

[[noreturn]] void refuse_index(const BadIndex& bad);

// A checked launch takes a cell a thread, in blocks of so many threads along z.
inline constexpr unsigned checked_threads = 64;

#ifdef __CUDACC__
// Fast launches have flat blocks, and tell the compiler so.
__device__ __forceinline__ bool checks_on_gpu() { return blockDim.z == checked_threads; }

// Where this block's threads record a bad index. An assertion would ruin the CUDA context.
__device__ inline BadIndex*& record_on_gpu() {
  __shared__ BadIndex* record;
  return record;
}

// Records the first bad index, and gives the kernel a harmless cell to go on with.
template <class T>
__device__ __forceinline__ T& excuse_index(const BadIndex& bad) {
  if (atomicCAS(&record_on_gpu()->is_set, 0, 1) == 0) *record_on_gpu() = bad;
  alignas(T) static char spare[sizeof(T)];
  return *reinterpret_cast<T*>(spare);
}
#endif

}  // namespace pskel::detail::classic
