// The memory of a part of a grid: two grids that take turns, and the fields, in one allocation.
#pragma once

#include <vector>

#include "pskel/engines/program.hpp"
#include "pskel/runtime/copy.hpp"
#include "pskel/runtime/launch.hpp"

namespace pskel::detail {

class TurningGrids {
 public:
  // What the constructor takes, but for a few bytes of alignment.
  static std::size_t bytes(const CellSizes& sizes, Index cells) {
    return cells * (2 * wider(sizes) + sizes.read() - sizes.grid());
  }

  TurningGrids() = default;

  // It takes `used` in place of new memory, if that will do.
  TurningGrids(const CellSizes& sizes, Index cells, Side side, Allocation used = {})
      : first_bytes_(cells * sizes.grid()), side_(side) {
    const std::size_t gap = side == Side::host ? lines_between_grids * allocation_alignment : 0;
    std::size_t end = 0;
    for (std::size_t layer = 0; layer <= sizes.layers.size(); ++layer) {
      const bool is_field = layer > 0 && layer < sizes.layers.size();
      offsets_.push_back(align_up(end, allocation_alignment) + gap);
      end = offsets_.back() + cells * (is_field ? sizes.layers[layer] : wider(sizes));
    }
    if (used.bytes() < end || used.space() != space_of(side)) used = {};
    memory = used.data() != nullptr ? std::move(used) : Allocation(space_of(side), end);
  }

  void* layer(std::size_t number) const {
    return static_cast<std::byte*>(memory.data()) + offsets_[number];
  }
  void* second() const { return layer(offsets_.size() - 1); }
  void* other_than(const void* grid) const { return grid == second() ? layer(0) : second(); }

  // A GPU's lanes read a little past the cells that they need, and must find real ones there.
  void fill_second(const Transfers& transfers) const {
    if (side_ == Side::host) return;
    queue_copy(CopyDirection::device_to_device, second(), layer(0), first_bytes_, transfers.stream);
  }

  Allocation memory;

 private:
  static std::size_t wider(const CellSizes& sizes) { return larger(sizes.grid(), sizes.result); }

  std::vector<std::size_t> offsets_;
  std::size_t first_bytes_ = 0;
  Side side_ = Side::host;
};

}  // namespace pskel::detail
