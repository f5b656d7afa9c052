// The numbers behind the CPU's plans. The rates were measured on two Zen 4 cores, with five-point
// or seven-point heat in floats, and are in Gcell/s.
#pragma once

#include <array>
#include <cstddef>

#include "pskel/containers/geometry.hpp"

namespace pskel::detail::cpu_tuning {

// The candidates. In 2D at depth 24, rows of 4 KB gave 8.7 and rows of 8 KB gave 10.1.
inline constexpr std::array depths{2, 3, 4, 6, 8, 12, 16, 24, 32, 48};
inline constexpr std::array<Index, 3> row_bytes{2048, 4096, 8192};

// AMD's cores like wide rows, in pairs: those made 2D heat a tenth faster. On 16 threads of a Xeon,
// five weights ran at 55 in single rows of 4 KB, 47 in pairs, and 43 in single rows of 8 KB.
inline constexpr Index widest_row_bytes = 4096;
inline constexpr double wide_row_cost = 1.2;

// In 3D, memory streams less well where a tile cuts the rows. A 13-point star lost an eighth.
inline constexpr double cut_row_cost = 1.1;

// One step of a 13-point star on that Xeon: 3.8 plane by plane, 5.9 in bands of 20 rows, and 5.5 in
// bands of 8 or 40.
inline constexpr Index band_rows = 20;

// From 8 to 32 rows made no difference, and 4 were 7% slower. On a Skylake, 8 were 5% slower.
inline constexpr int batch_rows = 16;

// A thread counts on its second cache, up to this. On 16 threads of a Xeon with 2 MiB a core, rings
// of 1.7 MB ran at 0.76 of the best plan.
inline constexpr std::size_t most_cache_bytes = 1 << 20;

// How much of that a ring may fill, by rank. In 3D the planes on their way from and to memory need
// room too: a ring that filled it ran at 0.82 of one like this on that Xeon, and 0.87 on a Skylake.
inline constexpr std::array<std::size_t, 3> ring_quarters{4, 4, 3};

// A thread gets enough work to hide a barrier, and enough tiles to finish with the others.
inline constexpr Index reads_for_each_thread = 40'000;
inline constexpr Index cells_in_step_tile = 32'768;
inline constexpr int tiles_for_each_thread = 8;

// The estimates, in units of one five-point update in cache. They need only rank the candidates.
// Threads share the memory, so it is dearer with many. The rings hide a part of it by prefetching.
constexpr double memory_step_cost(int threads) { return 3.3 + 0.35 * smaller(threads, 16); }
inline constexpr double unhidden_share = 0.5;
inline constexpr double cached_step_cost = 0.3;
inline constexpr double ring_pass_cost = 1.25;
inline constexpr double row_overhead_cells = 400;  // On 640^3, whole rows gave 4.9 and halves 4.4.

// The threads meet after each pass. So on 256^2, a Xeon's were half as fast again at depth 8.
constexpr double meeting_cost(int threads) { return threads > 1 ? 3000 * smaller(threads, 8) : 0; }

// Beside a face, the rows engine makes a call for each read: some 16 ns on a Skylake.
inline constexpr double face_cell_cost = 300;

// Large cells are seldom vectorised: D2Q9, of 36 bytes, ran at 0.12.
inline constexpr std::size_t largest_vector_cell_bytes = 16;
inline constexpr double scalar_cost = 40;

// A near tie goes to one step a pass. D2Q9 was estimated 1% faster fused, and ran a tenth slower.
inline constexpr double least_fused_gain = 1.02;

}  // namespace pskel::detail::cpu_tuning
