#include "pskel/runtime/allocation.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "pskel/runtime/launch.hpp"
#include "runtime/cuda_api.hpp"
#include "runtime/memory_budget.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

// Grids that start at the same place in a page evict each other from the caches, and their loads
// wait on each other's stores. So each large block starts a little further into its pages.
constexpr std::size_t stagger_bytes = (16 << 10) + 5 * allocation_alignment;
constexpr unsigned staggers = 7;

std::atomic<std::int64_t> live_count = 0;
std::atomic<unsigned> mapping_count = 0;
thread_local int successes_before_failure = -1;

bool must_fail() {
  if (successes_before_failure < 0) return false;
  return successes_before_failure-- == 0;
}

std::size_t mapping_bytes(std::size_t bytes) {
  return align_up(bytes + staggers * stagger_bytes, huge_page) + huge_page;
}

void count_block(const char* action, Space space, std::size_t bytes, int change) noexcept {
  live_count += change;
  const char* kind = space == Space::device ? "device" : space == Space::pinned ? "pinned" : "host";
  log_parts(LogLevel::debug, action, ' ', bytes, " bytes of ", kind, " memory");
}

bool host_has_room(std::size_t bytes) {
  try {
    claim_memory(bytes);
    return true;
  } catch (const MemoryError&) {
    return false;
  }
}

std::size_t free_bytes(Space space) {
  if (space != Space::device) return sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
  std::size_t bytes = 0;
  log_failure(cuda_api::free_bytes(bytes), "asking for the GPU's free memory");
  return bytes;
}

}  // namespace

std::size_t checked_bytes(std::uint64_t count, std::size_t element_bytes) {
  constexpr std::uint64_t most = std::numeric_limits<std::ptrdiff_t>::max();
  if (count > most / element_bytes) {
    throw ShapeError(text(count, " elements of ", element_bytes,
                          " bytes are more than can be addressed: the limit is ", most, " bytes"));
  }
  return count * element_bytes;
}

void Count::refuse_negative(std::int64_t count) {
  throw ShapeError(text("a number of elements cannot be negative, but it is ", count));
}

void* allocate_cuda(Space space, std::size_t bytes, std::source_location where) {
  if (bytes == 0) return nullptr;
  require_gpu();
  // Pinning touches every page, so a hopeless request must not reach the driver.
  const bool hopeless = space == Space::pinned && !host_has_room(bytes);
  void* memory = nullptr;
  const int status = hopeless || must_fail() ? cuda_api::out_of_memory
                                             : cuda_api::allocate(space, memory, bytes).code;
  if (status != cuda_api::success) {
    log_and_throw(CudaMallocError(status, bytes, free_bytes(space), where));
  }
  count_block("allocated", space, bytes, +1);
  return memory;
}

void release_cuda(Space space, void* memory) noexcept {
  if (memory == nullptr) return;
  if (log_failure(cuda_api::release(space, memory), "freeing CUDA memory")) --live_count;
}

Allocation::Allocation(Space space, std::size_t bytes, std::source_location where)
    : block_{.space = space, .bytes = bytes} {
  if (space != Space::host) {
    block_.data = allocate_cuda(space, bytes, where);
  } else if (bytes > 0) {
    allocate_host();
  }
}

void Allocation::allocate_host() {
  const std::size_t bytes = block_.bytes;
  const auto refusal = [&] {
    return MemoryError(text("cannot allocate ", bytes, " bytes: the host is out of memory"));
  };
  if (must_fail()) throw refusal();

  if (bytes < huge_page) {
    claim_memory(bytes);
    if (posix_memalign(&block_.data, allocation_alignment, bytes) != 0) throw refusal();
    std::memset(block_.data, 0, bytes);
  } else {
    // Fresh pages are zero, cost nothing until touched, and land near the thread that does so.
    void* const pages = map_pages(bytes, mapping_bytes(bytes));
    if (pages == nullptr) throw refusal();
    madvise(pages, mapping_bytes(bytes), MADV_HUGEPAGE);  // Only advice: a refusal does no harm.
    const auto address = reinterpret_cast<std::uintptr_t>(pages);
    const std::size_t to_huge_page = align_up(address, huge_page) - address;
    block_.mapping = pages;
    block_.data =
        static_cast<std::byte*>(pages) + to_huge_page + mapping_count++ % staggers * stagger_bytes;
  }
  count_block("allocated", Space::host, bytes, +1);
}

Allocation& Allocation::operator=(Allocation&& other) noexcept {
  if (this != &other) {
    release();
    block_ = std::exchange(other.block_, {});
  }
  return *this;
}

void Allocation::pin_if_large() {
  if (block_.mapping == nullptr || std::exchange(block_.tried_to_pin, true)) return;
  block_.pinned = log_failure(cuda_api::pin(block_.data, block_.bytes),
                              "copies will be slower: pinning host memory", LogLevel::warning);
}

void Allocation::release() noexcept {
  if (block_.data == nullptr) return;
  if (block_.space != Space::host) {
    release_cuda(block_.space, block_.data);
    return count_block("freed", block_.space, block_.bytes, 0);
  }
  if (block_.pinned) log_failure(cuda_api::unpin(block_.data), "unpinning host memory");
  if (block_.mapping != nullptr) {
    unmap_pages(block_.mapping);
  } else {
    std::free(block_.data);
    return_memory(block_.bytes);
  }
  count_block("freed", Space::host, block_.bytes, -1);
}

std::int64_t live_allocations() noexcept { return live_count; }
void fail_allocation_after(int count) noexcept { successes_before_failure = count; }

}  // namespace pskel::detail
