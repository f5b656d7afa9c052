#include "pskel/containers/grid.hpp"

#include <cstring>
#include <mutex>

#include "pskel/runtime/copy.hpp"
#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

void copy_within(Side side, void* destination, const void* source, std::size_t bytes,
                 StreamHandle stream) {
  if (side == Side::device) {
    copy_bytes(CopyDirection::device_to_device, destination, source, bytes, stream);
  } else if (bytes > 0) {
    std::memcpy(destination, source, bytes);
  }
}

}  // namespace

Grid::Grid(Shape shape, std::size_t cell_bytes)
    : storage_(shape, cell_bytes), current_(Current::host) {}

Grid::Grid(Shape shape, std::size_t cell_bytes, Side home, void* borrowed)
    : storage_(shape, cell_bytes, home, borrowed), current_(only(home)) {}

std::shared_ptr<Grid> Grid::make(Shape shape, std::size_t cell_bytes) {
  return std::make_shared<Grid>(shape, cell_bytes);
}

std::shared_ptr<Grid> Grid::make(Shape shape, std::size_t cell_bytes, Side home, void* borrowed) {
  return std::make_shared<Grid>(shape, cell_bytes, home, borrowed);
}

void* Grid::make_current(Side side, Transfers& transfers) {
  void* const cells = storage_.provide(side);
  join(transfers.stream);
  if (current_ != only(opposite(side))) return cells;
  if (snapshot_.data() != nullptr) {
    // The caller's memory may have changed meanwhile too, so the host copy cannot be trusted.
    upload_changed_cells(transfers);
    current_ = Current::device;
  } else {
    storage_.copy_to(side, transfers);
    current_ = Current::both;
  }
  return cells;
}

const void* Grid::read(Side side) {
  refuse_if_being_written();
  const std::scoped_lock lock(mutex_);
  Transfers transfers;
  return make_current(side, transfers);
}

void* Grid::bring(Side side, Transfers& transfers) {
  settle(transfers);
  const std::scoped_lock lock(mutex_);
  return make_current(side, transfers);
}

void* Grid::write(Side side) {
  refuse_if_being_written();
  const std::scoped_lock lock(mutex_);
  Transfers transfers;
  void* const cells = make_current(side, transfers);
  // Reading through a handle that is not const lands here too. Uploading the whole host copy
  // later would then undo whatever the caller has since written to their own device memory.
  if (side == Side::host && storage_.is_borrowed(Side::device) && current_ != Current::host) {
    snapshot_ = Allocation(Space::host, storage_.bytes());
    std::memcpy(snapshot_.data(), cells, storage_.bytes());
  }
  current_ = only(side);
  return cells;
}

void Grid::upload_changed_cells(Transfers& transfers) {
  const auto* const host = static_cast<const std::byte*>(storage_.cells(Side::host));
  const auto* const before = static_cast<const std::byte*>(snapshot_.data());
  const std::size_t bytes = storage_.bytes();
  if (std::memcmp(host, before, bytes) != 0) {
    const Allocation merged(Space::host, bytes);
    auto* const cells = static_cast<std::byte*>(merged.data());
    void* const device = storage_.cells(Side::device);
    copy_bytes(CopyDirection::device_to_host, cells, device, bytes, transfers.stream);
    for (std::size_t at = 0, size = storage_.cell_bytes(); at < bytes; at += size) {
      if (std::memcmp(host + at, before + at, size) != 0) std::memcpy(cells + at, host + at, size);
    }
    copy_bytes(CopyDirection::host_to_device, device, cells, bytes, transfers.stream);
    transfers.bytes_to_host += static_cast<Index>(bytes);
    transfers.bytes_to_device += static_cast<Index>(bytes);
  }
  snapshot_ = {};
}

void Grid::provide(Side side) {
  const std::scoped_lock lock(mutex_);
  storage_.provide(side);
}

std::size_t Grid::gpu_bytes(bool with_spare) {
  const std::scoped_lock lock(mutex_);
  const std::size_t spare = with_spare && spare_.space() == Space::device ? spare_.bytes() : 0;
  return spare + (storage_.cells(Side::device) != nullptr ? storage_.bytes() : 0);
}

void Grid::pin_host() {
  const std::scoped_lock lock(mutex_);
  storage_.pin_host();
  spare_.pin_if_large();
}

void* Grid::overwrite(Side side) {
  const std::scoped_lock lock(mutex_);
  void* const cells = storage_.provide(side);
  snapshot_ = {};
  current_ = only(side);
  return cells;
}

void Grid::settle(Transfers& transfers) {
  const std::scoped_lock lock(mutex_);
  for (const Side home : {Side::host, Side::device}) {
    if (!storage_.is_borrowed(home)) continue;
    make_current(home, transfers);
    current_ = only(home);
  }
}

void Grid::fetch_cell(Index offset, void* cell) {
  refuse_if_being_written();
  const std::scoped_lock lock(mutex_);
  const std::size_t bytes = storage_.cell_bytes();
  const auto at = [&](const void* cells) {
    return static_cast<const std::byte*>(cells) + offset * bytes;
  };
  if (is_split(Side::device)) return fetch_split_cell_from_gpu(offset, cell);
  bool on_device = current_ == Current::device;
  if (storage_.is_borrowed(Side::device) && !is_split(Side::host)) {
    // The caller's memory is the truth, but for the cells that the host has changed.
    on_device = current_ != Current::host ||
                (snapshot_.data() != nullptr &&
                 std::memcmp(at(storage_.cells(Side::host)), at(snapshot_.data()), bytes) == 0);
  }
  if (on_device) {
    copy_bytes(CopyDirection::device_to_host, cell, at(storage_.cells(Side::device)), bytes);
  } else {
    copy_stretch(cell, host_cells(), offset, 1);
  }
}

void* Grid::spare(Side side) {
  const std::scoped_lock lock(mutex_);
  const Space space = space_of(side);
  if (spare_.data() == nullptr || spare_.space() != space) {
    spare_ = {};
    spare_ = Allocation(space, storage_.bytes());
  }
  return spare_.data();
}

void Grid::adopt_spare(Side side, Transfers& transfers) {
  const std::scoped_lock lock(mutex_);
  if (storage_.is_borrowed(side)) {
    copy_within(side, storage_.cells(side), spare_.data(), storage_.bytes(), transfers.stream);
  } else {
    storage_.exchange(side, spare_);
  }
}

void* Grid::overlapping_spare(std::size_t slack, Transfers& transfers) {
  const std::scoped_lock lock(mutex_);
  if (storage_.slack() >= slack) return storage_.other_end();
  spare_ = {};
  // Where the GPU cannot hold the old memory beside the new, the cells go by way of the host.
  if (storage_.cells(Side::device) != nullptr && free_device_memory() < 2 * storage_.bytes()) {
    make_current(Side::host, transfers);
    current_ = Current::host;
    storage_.release_device();
  }
  storage_.widen(slack, transfers);
  return storage_.other_end();
}

void Grid::adopt_overlapping_spare() {
  const std::scoped_lock lock(mutex_);
  storage_.move_to_other_end();
}

void Grid::release_spare() {
  const std::scoped_lock lock(mutex_);
  spare_ = {};
  scratch_ = {};
}

Allocation Grid::back_up(Transfers& transfers) {
  Allocation backup(Space::host, storage_.bytes());
  settle(transfers);
  const std::scoped_lock lock(mutex_);
  if (is_split(Side::device)) join(transfers.stream);
  if (current_ != Current::device) {
    copy_stretch(backup.data(), host_cells(), 0, shape().extent.volume());
  } else {
    copy_bytes(CopyDirection::device_to_host, backup.data(), storage_.cells(Side::device),
               backup.bytes(), transfers.stream);
  }
  return backup;
}

void Grid::restore(const Allocation& backup, Transfers& transfers) {
  std::memcpy(overwrite(Side::host), backup.data(), backup.bytes());
  settle(transfers);
}

std::size_t Grid::scratch_gpu_bytes() {
  const std::scoped_lock lock(mutex_);
  return scratch_.space() == Space::device ? scratch_.bytes() : 0;
}

Allocation Grid::swap_scratch(Allocation scratch) {
  const std::scoped_lock lock(mutex_);
  return std::exchange(scratch_, std::move(scratch));
}

std::shared_ptr<Grid> Grid::clone() {
  Transfers transfers;
  settle(transfers);
  const std::scoped_lock lock(mutex_);
  join(transfers.stream);
  const Side side = current_ == Current::device ? Side::device : Side::host;
  auto copy = std::make_shared<Grid>(shape(), storage_.cell_bytes());
  copy_within(side, copy->overwrite(side), storage_.cells(side), storage_.bytes(),
              transfers.stream);
  copy->set_step(step_);
  return copy;
}

void Grid::refuse_if_being_written() const {
  if (!is_being_written_) return;
  throw Error("an Array was used while a run writes it: give the functor a clone()");
}

void check_wrapped_size(std::size_t size, Shape shape) {
  const Point extent = shape.extent;
  if (static_cast<long double>(extent.x * extent.y) * extent.z != size) {
    throw ShapeError(text("cannot wrap ", size, " cells as a grid of ", to_string(shape)));
  }
}

}  // namespace pskel::detail
