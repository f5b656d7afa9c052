#include "classic/registry.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

namespace pskel::detail::classic {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<std::uint64_t, std::shared_ptr<Memory>> blocks;
  std::uint64_t last_number = 0;
};

// It starts before the program's own globals, and so outlives them.
__attribute__((init_priority(101))) Registry registry;

// CUDA shuts down earlier than that.
void free_gpu_memory() {
  const std::scoped_lock lock(registry.mutex);
  for (const auto& [number, memory] : registry.blocks) memory->twin = {};
  std::erase_if(registry.blocks,
                [](const auto& block) { return block.second->cells.space() == Space::device; });
}

}  // namespace

std::uint64_t enrol(Memory memory) {
  if (memory.cells.space() == Space::device || memory.twin.data() != nullptr) {
    [[maybe_unused]] static const int once = std::atexit(free_gpu_memory);
  }
  const std::scoped_lock lock(registry.mutex);
  registry.blocks[++registry.last_number] = std::make_shared<Memory>(std::move(memory));
  return registry.last_number;
}

std::shared_ptr<Memory> find_memory(std::uint64_t block) {
  const std::scoped_lock lock(registry.mutex);
  const auto found = registry.blocks.find(block);
  return found != registry.blocks.end() ? found->second : nullptr;
}

void dismiss(std::uint64_t block) {
  const std::scoped_lock lock(registry.mutex);
  registry.blocks.erase(block);
}

std::vector<std::shared_ptr<Memory>> live_args() {
  const std::scoped_lock lock(registry.mutex);
  std::vector<std::shared_ptr<Memory>> found;
  for (const auto& [number, memory] : registry.blocks) {
    if (memory->is_args) found.push_back(memory);
  }
  return found;
}

bool has_cells_on_gpu() {
  const std::scoped_lock lock(registry.mutex);
  return std::ranges::any_of(registry.blocks, [](const auto& block) {
    return block.second->is_args || block.second->cells.space() == Space::device;
  });
}

Patch patch_of(const Handle& handle, const Cells& cells) {
  const std::shared_ptr<Memory> memory = find_memory(cells.block);
  const bool is_on_gpu = memory && memory->cells.space() == Space::device;
  return {
      cells.first, {}, cells.strides, {}, handle.cell_bytes, is_on_gpu ? Side::device : Side::host};
}

}  // namespace pskel::detail::classic
