// The numbers behind the CPU's plans.
#pragma once

#include <array>

#include "pskel/containers/geometry.hpp"

namespace pskel::detail::cpu_tuning {

inline constexpr std::array depths{2, 3, 4, 6, 8, 12, 16, 24, 32, 48};

inline constexpr std::array<Index, 3> row_bytes{2048, 4096, 8192};
inline constexpr double row_overhead_cells = 400;
inline constexpr int batch_rows = 8;
inline constexpr double ring_share_of_level2 = 1;

inline constexpr Index reads_for_each_thread = 40'000;
inline constexpr Index cells_in_step_tile = 32'768;
inline constexpr int tiles_for_each_thread = 8;

inline constexpr double memory_step_cost = 4;
inline constexpr double cached_step_cost = 0.3;
inline constexpr double ring_pass_cost = 1.5;

}  // namespace pskel::detail::cpu_tuning
