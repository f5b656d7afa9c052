#include "runtime/memory_budget.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "pskel/runtime/error.hpp"
#include "pskel/runtime/launch.hpp"
#include "runtime/limits.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// A check reads a few of the kernel's files, which is little beside writing this many bytes.
constexpr std::size_t bytes_between_checks = std::size_t{16} << 20;

std::atomic<std::size_t> unchecked_bytes = 0;

struct Mapping {
  std::size_t bytes;
  std::size_t mapped_bytes;
};

// Held from a check until its pages are listed, or two threads could be granted the same room.
std::mutex pages_mutex;

// A child of fork() must not inherit the mutex as another thread holds it.
[[maybe_unused]] const int pages_survive_fork = pthread_atfork(
    [] { pages_mutex.lock(); }, [] { pages_mutex.unlock(); }, [] { pages_mutex.unlock(); });

// Never destroyed, because a global Array may be freed after main.
std::map<void*, Mapping>& mappings() {
  static auto* const all = new std::map<void*, Mapping>;
  return *all;
}

std::size_t count_untouched() {
  const auto page_bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::size_t untouched = 0;
  for (const auto& [pages, mapping] : mappings()) {
    // mincore gives a 1 for each page that is in memory, and a 0 for the others.
    std::vector<unsigned char> is_present(div_up(mapping.mapped_bytes, page_bytes));
    mincore(pages, mapping.mapped_bytes, is_present.data());
    const std::size_t touched = std::ranges::count(is_present, 1) * page_bytes;
    untouched += mapping.bytes - std::min(touched, mapping.bytes);
  }
  return untouched;
}

bool is_check_due(std::size_t bytes) {
  if (unchecked_bytes.fetch_add(bytes) + bytes < bytes_between_checks) return false;
  unchecked_bytes = 0;
  return true;
}

void check_fit(std::size_t bytes, std::size_t untouched, const std::string& purpose) {
  for (const MemoryLimit& limit : machine_limits().memory) {
    const std::size_t taken = limit.read_usage() + untouched;
    if (taken + bytes <= limit.bytes) continue;
    throw MemoryError(text("cannot allocate ", bytes, " bytes", purpose, ": this machine has ",
                           limit.bytes, limit.owner.empty() ? "" : " for the cgroup ", limit.owner,
                           ", and ", taken, " are taken"));
  }
}

}  // namespace

void claim_memory(std::size_t bytes) {
  if (is_check_due(bytes)) check_fit(bytes, untouched_bytes(), "");
}

void return_memory(std::size_t bytes) noexcept {
  std::size_t before = unchecked_bytes;
  while (!unchecked_bytes.compare_exchange_weak(before, before - std::min(before, bytes))) {
  }
}

void* map_pages(std::size_t bytes, std::size_t mapped_bytes) {
  const std::scoped_lock lock(pages_mutex);
  if (is_check_due(bytes)) check_fit(bytes, count_untouched(), "");
  void* const pages =
      mmap(nullptr, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  mappings()[pages] = {bytes, mapped_bytes};
  return pages;
}

void unmap_pages(void* pages) noexcept {
  std::unique_lock lock(pages_mutex);
  const Mapping mapping = mappings().extract(pages).mapped();
  lock.unlock();
  munmap(pages, mapping.mapped_bytes);
  return_memory(mapping.bytes);
}

std::size_t untouched_bytes() {
  const std::scoped_lock lock(pages_mutex);
  return count_untouched();
}

void check_untouched_fit(std::size_t bytes, int processes) {
  if (bytes >= bytes_between_checks) check_fit(bytes, 0, text(" in ", processes, " processes"));
}

}  // namespace pskel::detail
