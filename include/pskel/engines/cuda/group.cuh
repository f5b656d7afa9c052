// Neighbouring cells that move to and from memory together, in loads of up to 16 bytes.
#pragma once

#include <cstdint>

#include "pskel/containers/geometry.hpp"
#include "pskel/containers/slot.hpp"

namespace pskel::detail {

// Hides where a number came from. The compiler then keeps it, and neither works it out again nor
// keeps what it has made of it.
template <class Integer>
__device__ __forceinline__ void keep_in_register([[maybe_unused]] Integer& value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(value));
#endif
}

// So many items past `start`, in one instruction. Left to itself, the compiler takes a plane's
// start apart and adds the pieces to each thread's index, in up to seven.
template <int Bytes>
__device__ __forceinline__ const std::byte* global_address([[maybe_unused]] const void* start,
                                                           [[maybe_unused]] int index) {
  const std::byte* address = nullptr;
#ifdef __CUDA_ARCH__
  asm("mad.wide.s32 %0, %1, %2, %3;" : "=l"(address) : "r"(index), "n"(Bytes), "l"(start));
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}

template <class T, int Count>
struct alignas(larger(alignof(T),
                      smaller<std::size_t>(16, sizeof(T) * Count & -(sizeof(T) * Count)))) Group {
  Slots<T, Count> cells;

  __device__ __forceinline__ T& operator[](int n) { return cells[n]; }
  __device__ __forceinline__ const T& operator[](int n) const { return cells[n]; }

  // Wrapped memory may start anywhere.
  __device__ __forceinline__ static bool may_lie_at(const T* address) {
    return reinterpret_cast<std::uintptr_t>(address) % alignof(Group) == 0;
  }

  __device__ __forceinline__ static Group loaded(const T* source) {
    Group group;
    group.load(source, may_lie_at(source));
    return group;
  }

  __device__ __forceinline__ void load(const T* source, bool aligned) {
    if (aligned) {
      *this = *reinterpret_cast<const Group*>(source);
    } else {
#pragma unroll
      for (int n = 0; n < Count; ++n) cells[n] = source[n];
    }
  }

  __device__ __forceinline__ void store(T* destination, bool aligned) const {
    if (aligned) {
      *reinterpret_cast<Group*>(destination) = *this;
    } else {
#pragma unroll
      for (int n = 0; n < Count; ++n) destination[n] = cells[n];
    }
  }
};

}  // namespace pskel::detail
