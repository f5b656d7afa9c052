// Typed memory on the GPU, and pinned memory on the host.
#pragma once

#include <cstddef>
#include <source_location>
#include <type_traits>

#include "pskel/runtime/allocation.hpp"
#include "pskel/runtime/config.hpp"

namespace pskel {
namespace detail {

template <class T>
constexpr void require_plain_cell() {
  static_assert(std::is_trivially_copyable_v<T>,
                "pskel: a cell must be trivially copyable, because it is moved as bytes");
  static_assert(alignof(T) <= allocation_alignment,
                "pskel: a cell may be aligned to 256 bytes at most");
}

// Throws a ShapeError unless `count` elements from `first` lie within `size`.
void check_part(std::size_t first, std::size_t count, std::size_t size);

// What DeviceBuffer and PinnedBuffer share: they own, they move, and they count in elements.
template <class T, Space Where>
class Buffer {
 public:
  using value_type = T;

  Buffer() = default;

  /// `count` elements, not initialised.
  explicit Buffer(Count count, std::source_location where = std::source_location::current())
      : memory_(Where, checked_bytes(count.value(), sizeof(T)), where) {
    require_plain_cell<T>();
  }

  T* data() noexcept { return static_cast<T*>(memory_.data()); }
  const T* data() const noexcept { return static_cast<const T*>(memory_.data()); }
  std::size_t size() const noexcept { return memory_.bytes() / sizeof(T); }
  std::size_t size_in_bytes() const noexcept { return memory_.bytes(); }
  bool empty() const noexcept { return size() == 0; }

 private:
  Allocation memory_;
};

}  // namespace detail

/// Elements in device memory that something else owns. A kernel can take one by value.
template <class T>
class DeviceSpan {
 public:
  DeviceSpan() = default;
  PSKEL_FN DeviceSpan(T* data, std::size_t size) : data_(data), size_(size) {}

  /// A span of writable elements converts to one of const elements.
  template <class Writable>
    requires(std::is_same_v<const Writable, T>)
  PSKEL_FN DeviceSpan(DeviceSpan<Writable> other) : data_(other.data()), size_(other.size()) {}

  PSKEL_FN T* data() const { return data_; }
  PSKEL_FN std::size_t size() const { return size_; }

  /// For device code only.
  PSKEL_FN T& operator[](std::size_t index) const { return data_[index]; }

  DeviceSpan span() const { return *this; }

  /// `count` elements from `first`. Throws a ShapeError if they are not all there.
  DeviceSpan subspan(std::size_t first, std::size_t count) const {
    detail::check_part(first, count, size_);
    return {data_ + first, count};
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// Owns elements on the current GPU.
template <class T>
class DeviceBuffer : public detail::Buffer<T, detail::Space::device> {
 public:
  using detail::Buffer<T, detail::Space::device>::Buffer;

  DeviceSpan<T> span() { return {this->data(), this->size()}; }
  DeviceSpan<const T> span() const { return {this->data(), this->size()}; }
};

/// Owns elements in page-locked host memory, which the GPU copies fastest and in the background.
template <class T>
class PinnedBuffer : public detail::Buffer<T, detail::Space::pinned> {
 public:
  using detail::Buffer<T, detail::Space::pinned>::Buffer;

  T* begin() noexcept { return this->data(); }
  T* end() noexcept { return this->data() + this->size(); }
  const T* begin() const noexcept { return this->data(); }
  const T* end() const noexcept { return this->data() + this->size(); }
  T& operator[](std::size_t index) { return this->data()[index]; }
  const T& operator[](std::size_t index) const { return this->data()[index]; }
};

/// `count` elements on the current GPU, for code that manages its own pointers.
template <class T>
[[nodiscard]] T* device_allocate(detail::Count count,
                                 std::source_location where = std::source_location::current()) {
  detail::require_plain_cell<T>();
  const std::size_t bytes = detail::checked_bytes(count.value(), sizeof(T));
  return static_cast<T*>(detail::allocate_cuda(detail::Space::device, bytes, where));
}

/// Frees what `device_allocate` gave. A null pointer is allowed; a failure is logged.
template <class T>
void device_free(T* elements) noexcept {
  detail::release_cuda(detail::Space::device, elements);
}

/// The same pair for pinned host memory.
template <class T>
[[nodiscard]] T* pinned_allocate(detail::Count count,
                                 std::source_location where = std::source_location::current()) {
  detail::require_plain_cell<T>();
  const std::size_t bytes = detail::checked_bytes(count.value(), sizeof(T));
  return static_cast<T*>(detail::allocate_cuda(detail::Space::pinned, bytes, where));
}

template <class T>
void pinned_free(T* elements) noexcept {
  detail::release_cuda(detail::Space::pinned, elements);
}

}  // namespace pskel
