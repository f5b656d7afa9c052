// Untyped memory of three kinds. Every buffer and grid in the library comes from here.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <source_location>
#include <utility>

namespace pskel::detail {

enum class Space { host, pinned, device };

// What every allocation is aligned to, and so the most that a cell may ask for.
inline constexpr std::size_t allocation_alignment = 256;

// Throws a ShapeError if the product does not fit a pointer difference.
std::size_t checked_bytes(std::uint64_t count, std::size_t element_bytes);

// A number of elements. It takes any integer, so that a negative one is refused and not wrapped.
class Count {
 public:
  template <std::integral Integer>
  Count(Integer count) : count_(static_cast<std::size_t>(count)) {
    if constexpr (std::signed_integral<Integer>) {
      if (count < 0) refuse_negative(count);
    }
  }

  std::size_t value() const noexcept { return count_; }

 private:
  [[noreturn]] static void refuse_negative(std::int64_t count);

  std::size_t count_;
};

// Device or pinned memory that the caller must release. No bytes give a null pointer.
void* allocate_cuda(Space space, std::size_t bytes, std::source_location where);
void release_cuda(Space space, void* memory) noexcept;

// Owns one block of memory. Host memory starts zeroed; the other kinds start unwritten.
class Allocation {
 public:
  Allocation() = default;
  Allocation(Space space, std::size_t bytes,
             std::source_location where = std::source_location::current());
  Allocation(Allocation&& other) noexcept : block_(std::exchange(other.block_, {})) {}
  Allocation& operator=(Allocation&& other) noexcept;
  ~Allocation() { release(); }

  void* data() const noexcept { return block_.data; }
  std::size_t bytes() const noexcept { return block_.bytes; }
  Space space() const noexcept { return block_.space; }

  // Locks a large host block into place, so that the GPU copies it at the speed of the bus.
  void pin_if_large();

 private:
  struct Block {
    Space space = Space::host;
    void* data = nullptr;
    std::size_t bytes = 0;
    void* mapping = nullptr;  // The pages that hold a large host block.
    bool tried_to_pin = false;
    bool pinned = false;
  };

  void allocate_host();
  void release() noexcept;

  Block block_;
};

// For tests: how many blocks are alive, and a way to make this thread's allocation fail after
// `count` more have succeeded. A negative count cancels that.
std::int64_t live_allocations() noexcept;
void fail_allocation_after(int count) noexcept;

}  // namespace pskel::detail
