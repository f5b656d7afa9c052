// Whether work fits the GPU.
#pragma once

#include <cstddef>
#include <string>

#include "pskel/skeletons/job.hpp"

namespace pskel::detail {

// The GPU memory that a piece of work takes with all its grids there at once.
struct GpuBytes {
  std::size_t needed;
  std::size_t held;  // What of that its grids have already.
};

void count_in(GpuBytes& bytes, Grid& grid);
GpuBytes gpu_bytes_of(const Job& job);

// The most that the work may take, under the cap and within what is free.
std::size_t gpu_room(const RunOptions& options, GpuBytes bytes);

std::string lack_of_room(const RunOptions& options, std::size_t least, std::size_t room);
[[noreturn]] void refuse_for_room(const RunOptions& options, std::size_t least, std::size_t room);

}  // namespace pskel::detail
