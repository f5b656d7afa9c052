// Owns the memory of every classic container, until the program frees it or ends.
#pragma once

#include <memory>
#include <vector>

#include "engines/parts.hpp"
#include "pskel/classic/adapter/handle.hpp"

namespace pskel::detail::classic {

struct Memory {
  Allocation cells;
  Allocation twin;  // For Args: their copy on the GPU.
  bool is_args = false;
  std::size_t cell_bytes = 0;
};

// Returns its number.
std::uint64_t enrol(Memory memory);

// Null if it has been freed.
std::shared_ptr<Memory> find_memory(std::uint64_t block);

void dismiss(std::uint64_t block);

std::vector<std::shared_ptr<Memory>> live_args();

// Whether there is any Args, or any Array on the device, that a kernel could write.
bool has_cells_on_gpu();

// One side of a container, for copy_piece.
Patch patch_of(const Handle& handle, const Cells& cells);

}  // namespace pskel::detail::classic
