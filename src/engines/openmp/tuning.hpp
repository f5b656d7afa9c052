// The numbers behind the CPU's plans.
#pragma once

#include <array>

#include "pskel/containers/geometry.hpp"

namespace pskel::detail::cpu_tuning {

inline constexpr std::array depths{48, 32, 24, 16, 12, 8, 6, 4, 3, 2};

inline constexpr Index row_bytes = 4096;
inline constexpr int batch_rows = 4;
inline constexpr double ring_share_of_level2 = 0.75;

inline constexpr Index reads_for_each_thread = 40'000;
inline constexpr Index cells_in_step_tile = 32'768;
inline constexpr int tiles_for_each_thread = 8;

inline constexpr double memory_step_cost = 4;
inline constexpr double cached_step_cost = 0.3;
inline constexpr double ring_pass_cost = 1.5;

}  // namespace pskel::detail::cpu_tuning
