// The numbers behind the GPU's plans.
#pragma once

#include <cstddef>

#include "pskel/containers/geometry.hpp"

namespace pskel::detail::gpu_tuning {

inline constexpr Index least_strip_cells = 1'500'000;
inline constexpr Index longest_piece_rows = 512;
inline constexpr int rim_length = 96;

inline constexpr Point tile{48, 32, 1};
inline constexpr int tile_reach = 8;
inline constexpr std::size_t tile_shared_bytes = 96 << 10;

}  // namespace pskel::detail::gpu_tuning
