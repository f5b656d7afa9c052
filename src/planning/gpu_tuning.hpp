// The tuning table of the GPU's plans. Unless a comment says otherwise, a rate is that of
// five-point or seven-point heat in floats on an H100, over the rate of a plain copy of the grid.
#pragma once

#include <array>
#include <cstddef>

#include "pskel/containers/geometry.hpp"

namespace pskel::detail::gpu_tuning {

// The candidates: the tile kernel's levels, and a strip's length as a multiple of its two halos.
inline constexpr std::array tile_levels{2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128};
inline constexpr std::array<Index, 5> strip_halos{8, 12, 16, 32, 64};

// The threads of a block of the rim, and the cells of its tile with the halo, by rank. 5120^2 ran
// at 7.5 with these, at 6.9 with 256 threads, and at 6.7 with twice the cells. 1024^3 ran at 2.36
// with 256 threads, and at 2.24 with 512.
inline constexpr std::array<unsigned, 3> rim_threads{256, 512, 256};
inline constexpr std::array<Index, 3> rim_frame_cells{4096, 6912, 9216};
inline constexpr Index least_rim_length = 32;

// The registers that a strip kernel may spill. With 72 bytes, 2D heat still ran at 5.0, four times
// the tile kernel's rate, and 3D heat lost a third. Offsets that depend on data take 288 or more.
inline constexpr std::size_t most_stack_bytes = 96;
inline constexpr double stack_bytes_that_halve = 100;

// The cost model, in cycles of one multiprocessor. It need only put the candidates in order.
inline constexpr double cycles_a_second = 1.75e9;
inline constexpr double launch_cycles = 7000;         // Launches follow each other every 4 us.
inline constexpr double strip_launch_cycles = 25000;  // Two kernels, and four calls for events.
inline constexpr double start_cycles = 5000;          // From a launch to its first results.
inline constexpr double tile_step_cycles = 250;       // The barriers of one level.
inline constexpr double memory_bytes_a_cycle = 11;    // 3 TB/s, among 132 multiprocessors.
inline constexpr double cache_bytes_a_cycle = 22;
inline constexpr double cached_bytes = 230e3;    // A multiprocessor's share of the L2 cache.
inline constexpr double lanes_a_cycle = 110;     // The instructions that its threads finish.
inline constexpr double least_wave_share = 0.9;  // A thin wave of blocks costs this of a full one.

// The bus to the host, for the whole GPU: 52 GB/s one way. With both in use, uploads ran at 22
// to 30. We take the low side, since a slab's visit that is too short costs far more than one too
// long.
inline constexpr double bus_bytes_a_cycle = 30;
inline constexpr double two_way_bytes_a_cycle = 15;

// Instructions for each cell, beside the functor's own.
inline constexpr double direct_overhead = 15;
inline constexpr double strip_overhead = 0.7;
inline constexpr double tile_overhead = 5;
inline constexpr double tile_load_overhead = 40;
inline constexpr double tile_read_cost = 2.5;  // For each read of the mask.

// What a strip loses by its length, by rank. 1024^3 ran as fast in strips of 8 halos as of 11, and
// 4% slower in those of 21. Doubles ran 4% faster in 12 than in 8.
inline constexpr std::array drift_for_each_halo{0.0, 1.0 / 1024, 1.0 / 320};

// The volume kernels. Their other instructions are counted for each word of a cell. A block loses a
// little with each plane that it streams through, since it drifts from its neighbours and no longer
// shares their halos in the cache: sound ran 2% faster through 128 planes than through 320.
inline constexpr Index most_cuts_along_z = 48;
inline constexpr double in_place_traffic = 0.75;  // Of a pass that stores every word.
inline constexpr double volume_overhead = 8;
inline constexpr double drift_for_each_plane = 1.0 / 2048;
inline constexpr double streaming_gain = 0.75;  // A block that streams loads each cell once.

// A smaller or narrower grid keeps its structs.
inline constexpr Index least_split_cells = 1 << 18;
inline constexpr Index least_split_width = 16;

// Stages in place shift a grid this large, in place of a spare. That takes four bands and their
// halo. A smaller grid's bands would not fill the GPU.
inline constexpr std::size_t least_shifted_bytes = std::size_t{256} << 20;
constexpr Index shift_of(Index slices) { return slices * 9 / 32; }

// On a grid this large, a first run times one step. If that takes more than `light_seconds` of its
// estimate, it times a fused pass too. A 5 x 5 median was little more than half as fast fused.
inline constexpr Index least_timed_cells = 1 << 19;
constexpr double light_seconds(double cycles) { return 2 * cycles / cycles_a_second + 20e-6; }
inline constexpr double clear_loss = 1.05;

}  // namespace pskel::detail::gpu_tuning
