// The benchmark's own loops on the CPU.
#pragma once

#include <algorithm>
#include <cstring>
#include <pskel/pskel.hpp>

#include "bench/by_hand.hpp"

// A hand-written loop promises that its cells are independent, as its author may. Under Clang that
// would break the local array of a median. Every result is checked.
#if defined(__clang__)
#define BENCH_SIMD_LOOP _Pragma("clang loop vectorize(enable)")
#else
#define BENCH_SIMD_LOOP _Pragma("omp simd")
#endif

PSKEL_BEGIN_SIMD_LOOPS
namespace bench {

// The cells of one row from `begin` up to `end`.
struct Stretch {
  int begin;
  int end;
  int y;
  int z;
};

// Apart from the hot loop, which would take in the functor once more for each call.
template <class Model>
__attribute__((noinline)) void step_near_walls(const HandStep<Model> step, Stretch cells) {
  const auto [begin, end, y, z] = cells;
  for (int x = begin; x < end; ++x) step.out[step.extent.index(x, y, z)] = step.anywhere(x, y, z);
}

template <class Model>
PSKEL_FLAT void step_row(const HandStep<Model> step, Stretch cells) {
  constexpr int radius = HandStep<Model>::radius;
  const auto [begin, end, y, z] = cells;
  const std::int64_t row = step.extent.index(0, y, z);
  const int first = step.is_inside(radius, y, z) ? std::clamp(radius, begin, end) : end;
  const int last = std::clamp(step.extent.width - radius, first, end);
  BENCH_SIMD_LOOP
  for (std::int64_t index = row + first; index < row + last; ++index)
    step.out[index] = step.inside(index);
  if (step.wall == Wall::fixed) {
    for (int x = begin; x < first; ++x) step.out[row + x] = step.in[row + x];
    for (int x = last; x < end; ++x) step.out[row + x] = step.in[row + x];
  } else {
    step_near_walls(step, {begin, first, y, z});
    step_near_walls(step, {last, end, y, z});
  }
}

// The baseline gets the widest vectors, as if it were built with -march=native.
template <class Model>
PSKEL_HOT_LOOP void step_row_baseline(const HandStep<Model>& step, Stretch cells) {
  step_row(step, cells);
}

#ifdef __x86_64__
template <class Model>
PSKEL_HOT_LOOP PSKEL_AVX2 void step_row_avx2(const HandStep<Model>& step, Stretch cells) {
  step_row(step, cells);
}

template <class Model>
PSKEL_HOT_LOOP PSKEL_AVX512 void step_row_avx512(const HandStep<Model>& step, Stretch cells) {
  step_row(step, cells);
}
#endif

struct OnCpu {
  static constexpr int variants = 2;  // The widest vectors, and the next.
  int threads;

  template <class T, int Rank>
  static T* cells(pskel::Array<T, Rank>& array) {
    return array.data();
  }

  static void finish() {}

  template <class Model>
  void step(const HandStep<Model>& step, [[maybe_unused]] int variant) const {
    auto* row = &step_row_baseline<Model>;
#ifdef __x86_64__
    const int bits = pskel::cpu_info().vector_bits >> variant;
    if (bits >= 256) row = bits >= 512 ? &step_row_avx512<Model> : &step_row_avx2<Model>;
#endif
    const int parts = HandStep<Model>::rank == 1 ? threads : 1;
    const auto cut = [&](std::int64_t part) {
      return static_cast<int>(step.extent.width * part / parts);
    };
#pragma omp parallel for collapse(3) schedule(static) num_threads(threads)
    for (int z = 0; z < step.extent.depth; ++z) {
      for (int y = 0; y < step.extent.height; ++y) {
        for (int part = 0; part < parts; ++part) row(step, {cut(part), cut(part + 1), y, z});
      }
    }
  }

  template <class T>
  void copy(T* destination, const T* source, std::int64_t count) const {
#pragma omp parallel for num_threads(threads)
    for (int part = 0; part < threads; ++part) {
      const std::int64_t first = count * part / threads;
      std::copy(source + first, source + count * (part + 1) / threads, destination + first);
    }
  }

  // Calls `work` with each index, and counts how often it returns true.
  template <class Work>
  std::int64_t count_if(std::int64_t count, const Work& work) const {
    std::int64_t total = 0;
#pragma omp parallel for reduction(+ : total) num_threads(threads)
    for (std::int64_t index = 0; index < count; ++index) total += work(index) ? 1 : 0;
    return total;
  }
};

}  // namespace bench
PSKEL_END_SIMD_LOOPS
