// The untyped heart of Args and of Array: cells on the host, and their twin on the device.
#pragma once

#include <cstddef>
#include <cstdint>

#include "pskel/containers/geometry.hpp"
#include "pskel/runtime/allocation.hpp"
#include "pskel/runtime/stream.hpp"

namespace pskel::detail {

enum class Side { host, device };

constexpr Side opposite(Side side) { return side == Side::host ? Side::device : Side::host; }

constexpr Space space_of(Side side) { return side == Side::host ? Space::host : Space::device; }

// The stream that a run copies on, and a count of what it has copied.
struct Transfers {
  StreamHandle stream = thread_stream();
  std::int64_t bytes_to_device = 0;
  std::int64_t bytes_to_host = 0;
};

// Its owner decides which side is current, and guards it against other threads.
class Storage {
 public:
  // Zeroed cells on the host. The device side is allocated when it is first needed.
  Storage(Shape shape, std::size_t cell_bytes);

  // The caller's cells on one side. The other side is allocated when it is first needed.
  Storage(Shape shape, std::size_t cell_bytes, Side side, void* borrowed);

  const Shape& shape() const noexcept { return shape_; }
  std::size_t cell_bytes() const noexcept { return cell_bytes_; }
  std::size_t bytes() const noexcept { return bytes_; }

  // Null while that side has no memory.
  void* cells(Side side) const noexcept { return half(side).cells; }
  bool is_borrowed(Side side) const noexcept { return half(side).borrowed; }

  bool overlaps(const Storage& other) const noexcept;

  // Allocates that side if need be.
  void* provide(Side side);

  void pin_host() { host_.memory.pin_if_large(); }

  // Copies the opposite side to this one.
  void copy_to(Side side, Transfers& transfers);

  // Trades a side's own memory for another block of the same size.
  void exchange(Side side, Allocation& memory) noexcept;

  // The device's own memory may be longer than the cells, which then lie at one of its ends.
  std::size_t slack() const noexcept { return larger(device_.memory.bytes(), bytes_) - bytes_; }
  void* other_end() const noexcept;
  void move_to_other_end() noexcept { device_.cells = other_end(); }

  // Gives the device's side new memory with so much slack, and keeps any cells that it has.
  void widen(std::size_t slack, Transfers& transfers);
  void release_device() noexcept { device_ = {}; }

 private:
  struct Half {
    Allocation memory;
    void* cells = nullptr;
    bool borrowed = false;
  };

  Half& half(Side side) noexcept { return side == Side::host ? host_ : device_; }
  const Half& half(Side side) const noexcept { return side == Side::host ? host_ : device_; }

  Shape shape_;
  std::size_t cell_bytes_;
  std::size_t bytes_;
  Half host_;
  Half device_;
  int gpu_ = 0;  // Where the device side lies.
};

}  // namespace pskel::detail
