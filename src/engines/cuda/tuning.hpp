// The numbers behind the GPU's plans. All were measured on an H100, with five-point or seven-point
// heat in floats unless stated; a rate is given as a multiple of the copy rate.
#pragma once

#include <array>
#include <cstddef>

#include "pskel/containers/geometry.hpp"

namespace pskel::detail::gpu_tuning {

// The candidates. A piece's length is counted in halos: twice the reach of all a pass's steps.
inline constexpr std::array tile_depths{2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128};
inline constexpr std::array<Index, 4> piece_halos{8, 16, 32, 64};

// The rim's blocks, by rank. On 5120^2, 512 threads gave 7.5 with these frames and 6.7 with twice
// their size, and 256 threads 6.9. On 1024^3, 256 threads gave 2.36 and 512 gave 2.24.
inline constexpr std::array<unsigned, 3> rim_threads{256, 512, 256};
inline constexpr std::array<Index, 3> rim_frame_cells{4096, 6912, 9216};

// Strips that spilled 72 bytes still gave 5.0, four times what tiles give. A window that is indexed
// by data takes 288 bytes or more.
inline constexpr std::size_t most_stack_bytes = 96;
inline constexpr double stack_bytes_that_halve = 100;  // 72 bytes cost 3D heat about a third.

// The estimates, in cycles of one multiprocessor. They need only rank the candidates: with these,
// the default plan is near tune's in every case of the benchmark.
inline constexpr double launch_cycles = 7000;         // Launches follow each other every 4 us.
inline constexpr double strip_launch_cycles = 25000;  // Two kernels, and four calls for events.
inline constexpr double start_cycles = 5000;
inline constexpr double memory_bytes_a_cycle = 11;  // 3 TB/s, among 132 multiprocessors.
inline constexpr double cache_bytes_a_cycle = 22;
inline constexpr double cycles_a_second = 1.75e9;
inline constexpr double bus_bytes_a_cycle = 30;  // For the whole GPU: 52 GB/s.

// Each way, while both are in use. Uploads ran at 30 GB/s on one host, and down to 22 beside
// downloads. A visit that is too short costs far more than one that is too long.
inline constexpr double two_way_bytes_a_cycle = 15;
inline constexpr double cached_bytes = 230e3;
inline constexpr double lanes_a_cycle = 110;
inline constexpr double least_wave_share = 0.9;
inline constexpr double tile_step_cycles = 250;

// Instructions for each cell, beside the functor's own.
inline constexpr double direct_overhead = 15;
inline constexpr double strip_overhead = 0.7;
inline constexpr double tile_overhead = 5;
inline constexpr double tile_load_overhead = 40;
inline constexpr double tile_read_cost = 2.5;  // For each read of the mask.

// By rank. On 1024^3, pieces of 16 halos gave 2.37 and those of 127 gave 2.03.
inline constexpr std::array drift_for_each_halo{0.0, 1.0 / 1024, 1.0 / 256};

// A functor is light if a step takes at most twice its estimate, with time for one wait. A 5 x 5
// median runs at 0.06, and was little more than half as fast when fused.
inline constexpr Index least_timed_cells = 1 << 19;
constexpr double light_seconds(double cycles) { return 2 * cycles / cycles_a_second + 20e-6; }
inline constexpr double clear_loss = 1.05;

}  // namespace pskel::detail::gpu_tuning
