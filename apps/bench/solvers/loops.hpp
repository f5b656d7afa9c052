// The loops and kernels around a Solver's `by_hand`, each in a few variants to choose from.
#pragma once

#include "bench/hand_run.hpp"
#include "bench/solvers/components.hpp"

PSKEL_BEGIN_SIMD_LOOPS
namespace bench {

// The arrays come by value, so that no store can change their pointers.
template <class Solver, int Stage>
PSKEL_FLAT void solve_row(const Components<typename Solver::Real> arrays, int y, int z) {
  const std::int64_t row = arrays.extent.index(0, y, z);
  const std::int64_t end = row + arrays.extent.width - Solver::radius;
  BENCH_SIMD_LOOP
  for (std::int64_t index = row + Solver::radius; index < end; ++index) {
    Solver::template by_hand<Stage>(arrays, index);
  }
}

template <class Solver, int Stage>
struct SolverRow {
  using Arrays = Components<typename Solver::Real>;

  PSKEL_HOT_LOOP static void baseline(const Arrays& arrays, int y, int z) {
    solve_row<Solver, Stage>(arrays, y, z);
  }
#ifdef __x86_64__
  PSKEL_HOT_LOOP PSKEL_AVX2 static void avx2(const Arrays& arrays, int y, int z) {
    solve_row<Solver, Stage>(arrays, y, z);
  }
  PSKEL_HOT_LOOP PSKEL_AVX512 static void avx512(const Arrays& arrays, int y, int z) {
    solve_row<Solver, Stage>(arrays, y, z);
  }
#endif
};

constexpr int solver_variants(OnCpu /*machine*/) { return 4; }

// In bands of 16 or 64 rows, whose planes stay in the cache, with the widest vectors or the next.
template <class Solver, int Stage>
void solve_stage(OnCpu machine, const Components<typename Solver::Real>& arrays, int variant) {
  using Row = SolverRow<Solver, Stage>;
  auto* row = &Row::baseline;
#ifdef __x86_64__
  const int bits = pskel::cpu_info().vector_bits >> variant / 2;
  if (bits >= 256) row = bits >= 512 ? &Row::avx512 : &Row::avx2;
#endif
  const int band = variant % 2 == 0 ? 16 : 64;
  const int rim = Solver::rank == 3 ? Solver::radius : 0;
  const int bottom = arrays.extent.height - Solver::radius;
#pragma omp parallel for collapse(2) schedule(static) num_threads(machine.threads)
  for (int top = Solver::radius; top < bottom; top += band) {
    for (int z = rim; z < arrays.extent.depth - rim; ++z) {
      for (int y = top; y < std::min(top + band, bottom); ++y) row(arrays, y, z);
    }
  }
}

#ifdef __CUDACC__
// Each thread takes `Count` cells along the slowest axis.
template <class Solver, int Stage, int Count>
__global__ void solver_kernel(const __grid_constant__ Components<typename Solver::Real> arrays) {
  constexpr int radius = Solver::radius;
  constexpr bool is_volume = Solver::rank == 3;
  const Extent extent = arrays.extent;
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int y = is_volume ? row : radius + row * Count;
  const int z = is_volume ? radius + blockIdx.z * Count : 0;
  if (x < radius || x >= extent.width - radius || y < radius || y >= extent.height - radius) return;

  const int left = is_volume ? extent.depth - radius - z : extent.height - radius - y;
  const std::int64_t first = extent.index(x, y, z);
  const std::int64_t stride = is_volume ? extent.index(0, 0, 1) : extent.index(0, 1, 0);
  if (left >= Count) {
#pragma unroll
    for (int n = 0; n < Count; ++n) Solver::template by_hand<Stage>(arrays, first + n * stride);
  } else {
#pragma unroll 1
    for (int n = 0; n < left; ++n) Solver::template by_hand<Stage>(arrays, first + n * stride);
  }
}

constexpr int solver_variants(OnGpu /*machine*/) { return 9; }

// With 1, 4 or 16 cells a thread, in blocks that are 32, 64 or 128 threads wide.
template <class Solver, int Stage>
void solve_stage(OnGpu /*machine*/, const Components<typename Solver::Real>& arrays, int variant) {
  const std::array kernels{&solver_kernel<Solver, Stage, 1>, &solver_kernel<Solver, Stage, 4>,
                           &solver_kernel<Solver, Stage, 16>};
  const int count = 1 << variant / 3 * 2;
  const int width = 32 << variant % 3;
  const dim3 threads(width, 256 / width);
  const dim3 blocks(
      pskel::div_up(arrays.extent.width, width),
      pskel::div_up(arrays.extent.height, threads.y * (Solver::rank == 3 ? 1 : count)),
      pskel::div_up(arrays.extent.depth, count));
  kernels.at(variant / 3)<<<blocks, threads>>>(arrays);
  pskel::check_last_error("launching the hand-written kernel");
}
#endif

}  // namespace bench
PSKEL_END_SIMD_LOOPS
