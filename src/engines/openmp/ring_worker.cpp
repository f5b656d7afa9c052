#include <cstring>

#include "engines/boxes.hpp"
#include "engines/openmp/worker.hpp"

namespace pskel::detail {

RingWorker::RingWorker(const Work& work, Sweeper& sweeper, const Phase& phase, const Pass& pass,
                       std::byte* memory)
    : work_(work),
      sweeper_(sweeper),
      pass_(pass),
      domain_(pass.domain),
      layout_(pass.domain, phase),
      batch_(phase.batch),
      layers_(work.problem.layer_bytes.size()) {
  for (std::size_t layer = 0; layer < layers_; ++layer) {
    rings_[layer] = Ring(memory, layout_, layer, work.problem.layer_bytes[layer]);
    memory += layout_.bytes(work.problem, layer);
  }
}

// The cells that a level must hold: those that the later steps will reach from the tile.
Box RingWorker::region(int level) const {
  return tile_.grown(domain_.reach * (pass_.depth - level)).within(domain_.present);
}

// A ring seen from `slot`, which holds the slice at `slice` along the axis.
Patch RingWorker::patch(std::size_t layer, Index slot, Index slice) const {
  return {rings_[layer].slice(slot), (tile_.begin - layout_.margin).with(layout_.axis, slice),
          layout_.strides};
}

void RingWorker::advance(const Box& tile) {
  tile_ = tile;
  const int axis = layout_.axis;
  const Index reach = pass_.depth * layout_.reach;
  for (Index front = tile.begin[axis] - reach; front < tile.end[axis] + reach; front += batch_) {
    for (std::size_t layer = 0; layer < layers_; ++layer) load(layer, front, front + batch_);

    for (int level = 1; level <= pass_.depth; ++level) {
      const Box all = region(level);
      const Index first = front - level * layout_.reach;
      const Index last = smaller(first + batch_, all.end[axis]);
      for (Index slice = larger(first, all.begin[axis]); slice < last;) {
        slice = advance_slices(level, all.with(axis, slice, last));
      }
    }
  }
}

// Copies slices from memory into a ring. A field does not change, so its halo comes with it.
void RingWorker::load(std::size_t layer, Index first, Index last) {
  const std::size_t cell_bytes = work_.problem.layer_bytes[layer];
  const Patch source{const_cast<void*>(pass_.inputs[layer]), {}, dense_strides(domain_.extent)};
  const Box all = layer == 0 ? region(0) : region(1).grown(domain_.reach);
  const int axis = layout_.axis;

  const auto load_row = [&](const Patch& ring, Index y, Index z) {
    for (Index x = all.begin.x; x < all.end.x;) {
      const Point from{domain_.map(0, x), domain_.map(1, y), domain_.map(2, z)};
      const bool in_order = domain_.wall_crossed(0, {x, y, z}) < 0;
      const Index count = in_order ? smaller(all.end.x - x, domain_.extent.x - from.x) : 1;
      std::memcpy(ring.address({x, y, z}, cell_bytes), source.address(from, cell_bytes),
                  count * cell_bytes);
      x += count;
    }
  };
  for (Index slice = larger(first, all.begin[axis]); slice < smaller(last, all.end[axis]); ++slice) {
    const Index slot = rings_[layer].slot_of(slice);
    const Patch ring = patch(layer, slot, slice);
    const Box cells = all.with(axis, slice, slice + 1);
    for (Index y = cells.begin.y; y < cells.end.y; ++y) load_row(ring, y, cells.begin.z);
    rings_[layer].repeat(slot, 1);
  }
}

// Makes the first slices of `cells` from the level before, and returns the next slice to make.
Index RingWorker::advance_slices(int level, Box cells) {
  const int axis = layout_.axis;
  const Index first = cells.begin[axis];
  const Index lowest_read = first - layout_.reach;
  Index last = cells.end[axis];

  // Stop where a ring wraps, and where fixed slices begin or end.
  for (std::size_t layer = 0; layer < layers_; ++layer) {
    const Index key = layer == 0 ? grid_key(level - 1, lowest_read) : lowest_read;
    const Index slot = rings_[layer].slot_of(key);
    inputs_[layer] = patch(layer, slot, lowest_read);
    last = smaller(last, first + rings_[layer].room_from(slot));
  }
  const bool is_last_level = level == pass_.depth;
  const Index slot = rings_[0].slot_of(grid_key(level, first));
  if (!is_last_level) last = smaller(last, first + rings_[0].room_from(slot));
  for (const Index change : {domain_.updated.begin[axis], domain_.updated.end[axis]}) {
    if (first < change) last = smaller(last, change);
  }
  cells = cells.with(axis, first, last);

  const Patch output = is_last_level ? Patch{pass_.output, {}, dense_strides(domain_.extent)}
                                     : patch(0, slot, first);
  const Box readers = cells.within(domain_.updated);
  const std::int64_t step = pass_.step + level - 1;
  if (const Box reached = readers.grown(domain_.reach);
      !readers.empty() && reached.within(domain_.present) != reached) {
    work_.kernels.fill_halo(work_.rule, domain_, inputs_[0], readers, step);
  }
  sweeper_.sweep(readers, inputs_.data(), output, step);
  if (readers != cells) {
    for_each_box_around(readers, cells, [&](const Box& held) { keep(held, inputs_[0], output); });
  }
  if (!is_last_level) rings_[0].repeat(slot, last - first);
  return last;
}

// Carries fixed cells on to the next level, in the same ascending order as a sweep.
void RingWorker::keep(const Box& cells, const Patch& from, const Patch& to) const {
  const std::size_t cell_bytes = work_.problem.cell_bytes();
  for (Index z = cells.begin.z; z < cells.end.z; ++z) {
    for (Index y = cells.begin.y; y < cells.end.y; ++y) {
      const Point start{cells.begin.x, y, z};
      std::memcpy(to.address(start, cell_bytes), from.address(start, cell_bytes),
                  cells.size().x * cell_bytes);
    }
  }
}

}  // namespace pskel::detail
