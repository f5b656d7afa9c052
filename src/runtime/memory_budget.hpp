// Refuses memory that the host does not have. Linux would promise it, and kill the program once the
// pages were written. So pages that are promised but still untouched count as taken.
#pragma once

#include <cstddef>

namespace pskel::detail {

// Throws a MemoryError unless so many more bytes fit. Small amounts add up before they are checked.
void claim_memory(std::size_t bytes);
void return_memory(std::size_t bytes) noexcept;

// Claims `bytes`, and maps `mapped_bytes` of fresh pages to hold them. Gives null if mmap refuses.
void* map_pages(std::size_t bytes, std::size_t mapped_bytes);
void unmap_pages(void* pages) noexcept;

// Of all the pages that `map_pages` has given.
std::size_t untouched_bytes();

// For processes that share a machine: throws unless their untouched pages fit together.
void check_untouched_fit(std::size_t bytes, int processes);

}  // namespace pskel::detail
