// The tuning table of the CPU's plans. Unless a comment says otherwise, a rate is that of
// five-point or seven-point heat in floats, on two Zen 4 cores, in Gcell/s. "The Xeon" is 16
// threads of a Sapphire Rapids.
#pragma once

#include <array>
#include <cstddef>

#include "pskel/containers/geometry.hpp"

namespace pskel::detail::cpu_tuning {

// The levels and the widths of the candidate tiles. In 2D with 24 levels, tiles 4 KB wide ran at
// 8.7, and those of 8 KB at 10.1.
inline constexpr std::array fused_levels{2, 3, 4, 6, 8, 12, 16, 24, 32, 48};
inline constexpr std::array<Index, 3> row_bytes{2048, 4096, 8192};
inline constexpr Index most_tile_rows = 128;   // In 3D.
inline constexpr Index least_tile_halos = 16;  // Along the last axis.

// Split rows may be so many times as long, since each word is a row by itself. On the Xeon, D2Q9
// ran at 2.8 times hand-written code in tiles of 9 KB, at 3.5 in those of 18 KB, and at 1.4 in
// leaning bands.
inline constexpr Index split_row_share = 2;

// Against leaning bands, their rings cost this much more than the model says. Shallow water ran at
// 1.02 in rings and 1.20 in bands on two cores, but at 1.72 and 1.30 on the Xeon, whose bands are
// thin.
inline constexpr double split_ring_cost = 1.7;

// AMD's cores gain from wide rows, and Intel's lose. On the Xeon, five weights ran at 55 in rows of
// 4 KB, and at 43 in those of 8 KB. Rows in pairs gave it 12% more in 2D, and 10% less in 3D.
inline constexpr Index widest_row_bytes = 4096;
inline constexpr double wide_row_cost = 1.2;

// In 3D, memory streams less well where a tile cuts the rows. A 13-point star lost an eighth.
inline constexpr double cut_row_cost = 1.1;

// The rows engine takes a 3D grid in bands of so many rows. On the Xeon, one step of a 13-point
// star ran at 3.8 with no bands, 5.9 with bands of 20 rows, and 5.5 with 8 or 40.
inline constexpr Index band_rows = 20;

// The rows that a level of a 2D ring advances in one go. From 8 to 32 made no difference, and 4
// were 7% slower. On a Skylake, 8 were 5% slower.
inline constexpr int batch_rows = 16;

// A thread counts on its L2 cache, up to this. The Xeon has 2 MiB a core, but rings of 1.7 MB ran
// at 0.76 of the best plan there.
inline constexpr std::size_t most_cache_bytes = 1 << 20;

// The quarters of that which a ring may fill, by rank. In 3D the planes on their way from and to
// memory need room too: four quarters ran at 0.82 of three on the Xeon, and 0.87 on a Skylake.
inline constexpr std::array<std::size_t, 3> ring_quarters{4, 4, 3};

// What one leaning band may keep in the caches. Waves, Maxwell's equations and lattice Boltzmann
// were each fastest between 3 and 4 MB, on two Zen 3 cores.
inline constexpr std::size_t leaning_bytes = 4 << 20;

// A band's width along x, and along y. Along x it advances so many rows in one go.
inline constexpr std::array<Index, 2> least_band_cells{128, 4};
inline constexpr std::array<Index, 2> most_band_cells{4096, 32};
inline constexpr int leaning_batch_rows = 8;

// On so many threads, a level of a 3D band advances several planes in one go. On the Xeon, four
// planes took Maxwell from 1.6 to 2.1 times hand-written code, but sound at eighth order lost a
// tenth.
inline constexpr int long_pipeline_threads = 8;
constexpr int leaning_batch_planes(Index reach) { return reach <= 2 ? 4 : 1; }

// A thread gets enough work to hide a barrier, and enough tiles to finish with the others.
inline constexpr Index reads_for_each_thread = 40'000;
inline constexpr Index cells_in_step_tile = 32'768;
inline constexpr int tiles_for_each_thread = 8;

// The rest are the cost model, in units of one five-point update in cache. It need only put the
// candidates in order. A cell's trip through memory is dearer the more threads share the bus, and
// the rings hide a part of it by prefetching.
constexpr double memory_step_cost(int threads) { return 3.3 + 0.35 * smaller(threads, 16); }
inline constexpr double unhidden_share = 0.5;
inline constexpr double cached_step_cost = 0.3;
inline constexpr double ring_pass_cost = 1.25;

// Starting a row of a tile. On 640^3, whole rows ran at 4.9, and halves at 4.4.
inline constexpr double row_overhead_cells = 400;

// The barrier after each pass. By sparing seven in eight, 256^2 ran half as fast again on the Xeon.
constexpr double meeting_cost(int threads) { return threads > 1 ? 3000 * smaller(threads, 8) : 0; }

// Each level of a leaning band comes from the third cache, which costs this share of a trip through
// memory. Its rows start more cheaply than a ring's, which fetch ahead.
inline constexpr double leaning_level_share = 0.33;
inline constexpr double leaning_row_share = 0.5;

// In 3D, single numbers pay no more for that on many threads than on two. On the Xeon, bands ran at
// 1.1 to 1.3 times the rate of rings for heat, and at 1.8 to 2.1 times with a field.
inline constexpr double most_unsplit_level_cost = leaning_level_share * memory_step_cost(2);

// Larger cells than these are seldom vectorised unless their rows are split.
inline constexpr std::size_t largest_vector_cell_bytes = 16;
inline constexpr double scalar_cost = 40;

// A near tie goes to one step a pass: cells that were estimated 1% faster fused ran a tenth slower.
inline constexpr double least_fused_gain = 1.02;

}  // namespace pskel::detail::cpu_tuning
