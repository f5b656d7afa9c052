// The numbers behind the GPU's plans.
#pragma once

#include <array>
#include <cstddef>

#include "pskel/containers/geometry.hpp"

namespace pskel::detail::gpu_tuning {

inline constexpr std::array tile_depths{2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128};
inline constexpr std::array<Index, 3> longest_pieces{128, 512, 4096};
inline constexpr std::size_t rim_shared_bytes = 72 << 10;
inline constexpr std::size_t harmless_stack_bytes = 96;

inline constexpr double launch_cycles = 7000;
inline constexpr double strip_launch_cycles = 25000;
inline constexpr double start_cycles = 5000;
inline constexpr double memory_bytes_a_cycle = 11;
inline constexpr double cache_bytes_a_cycle = 22;
inline constexpr double cached_bytes = 230e3;
inline constexpr double lanes_a_cycle = 110;
inline constexpr double direct_overhead = 15;
inline constexpr double tile_overhead = 5;
inline constexpr double tile_read_cost = 2.5;
inline constexpr double tile_load_overhead = 40;
inline constexpr double tile_step_cycles = 250;
inline constexpr double strip_overhead = 0.7;
inline constexpr double least_wave_share = 0.9;

}  // namespace pskel::detail::gpu_tuning
