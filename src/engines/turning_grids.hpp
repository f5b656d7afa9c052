// The memory of a part of a grid: two grids that take turns, and the fields, in one allocation.
#pragma once

#include <vector>

#include "engines/plan.hpp"
#include "pskel/containers/storage.hpp"
#include "pskel/runtime/copy.hpp"
#include "pskel/runtime/launch.hpp"

namespace pskel::detail {

class TurningGrids {
 public:
  TurningGrids() = default;

  // It takes `used` in place of new memory, if that will do.
  TurningGrids(const Problem& problem, Index cells, Side side, Allocation used = {})
      : first_bytes_(cells * problem.cell_bytes()), side_(side) {
    // The odd gap keeps the same cell of two grids from sharing a place in the CPU's caches.
    constexpr std::size_t gap = 69 * allocation_alignment;
    std::size_t end = 0;
    const auto add = [&](std::size_t cell_bytes) {
      offsets_.push_back(align_up(end, allocation_alignment) + (side == Side::host ? gap : 0));
      end = offsets_.back() + cells * cell_bytes;
    };
    const std::size_t wider = larger(problem.cell_bytes(), problem.result_bytes);
    add(wider);
    for (std::size_t layer = 1; layer < problem.layer_bytes.size(); ++layer)
      add(problem.layer_bytes[layer]);
    add(wider);
    if (used.bytes() < end || used.space() != space_of(side)) used = {};
    memory = used.data() != nullptr ? std::move(used) : Allocation(space_of(side), end);
  }

  void* layer(std::size_t number) const {
    return static_cast<std::byte*>(memory.data()) + offsets_[number];
  }
  void* second() const { return layer(offsets_.size() - 1); }

  // A GPU's lanes read a little past the cells that they need, and must find real ones there.
  void fill_second(const Transfers& transfers) const {
    if (side_ == Side::host) return;
    queue_copy(CopyDirection::device_to_device, second(), layer(0), first_bytes_, transfers.stream);
  }

  Allocation memory;

 private:
  std::vector<std::size_t> offsets_;
  std::size_t first_bytes_ = 0;
  Side side_ = Side::host;
};

}  // namespace pskel::detail
