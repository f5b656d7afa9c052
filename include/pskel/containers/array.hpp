// Array: the grid that a Stencil advances.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "pskel/containers/access.hpp"
#include "pskel/containers/fault.hpp"
#include "pskel/containers/grid.hpp"
#include "pskel/containers/slot.hpp"
#include "pskel/containers/view.hpp"
#include "pskel/runtime/buffer.hpp"

namespace pskel {

/// A grid of cells behind a counted handle: a copy shares them, and `clone` copies them.
/// It knows whether the host or the device holds the current cells, and moves them only when the
/// other side is asked for. Pointers and references into it last until the next run.
template <class T, int Rank>
class Array {
  static_assert(Rank >= 1 && Rank <= 3, "pskel: the rank must be 1, 2 or 3");

 public:
  using value_type = T;
  static constexpr int rank = Rank;

  /// An empty grid.
  Array() : Array(detail::empty_shape(Rank)) {}

  /// Zeroed cells: (width), (width, height) or (width, height, depth).
  template <std::integral... Extents>
    requires(sizeof...(Extents) > 0)
  explicit Array(Extents... extents) : Array(shape_of(extents...)) {}

  // With no move operations, a handle that was moved from is still a handle.
  Array(const Array& other) : grid_(other.grid_) { detail::offer_to_run(*grid_); }
  Array& operator=(const Array&) = default;
  ~Array() = default;

  /// A grid over the caller's host memory, which must outlive it. Each run reads that memory at
  /// its start and leaves the result there.
  template <std::integral... Extents>
  static Array wrap(T* cells, Extents... extents) {
    return Array(shape_of(extents...), detail::Side::host, cells);
  }

  /// The same over a vector, a span or another contiguous range, whose size is checked.
  template <class Range, std::integral... Extents>
    requires(std::is_convertible_v<Range, std::span<T>> && !std::is_convertible_v<Range, T*>)
  static Array wrap(Range&& range, Extents... extents) {
    const std::span<T> cells = std::forward<Range>(range);
    detail::check_wrapped_size(cells.size(), shape_of(extents...));
    return wrap(cells.data(), extents...);
  }

  /// A grid over the caller's device memory.
  template <std::integral... Extents>
  static Array wrap_device(T* cells, Extents... extents) {
    return Array(shape_of(extents...), detail::Side::device, cells);
  }

  /// The same over a DeviceBuffer or a `thrust::device_vector`, whose size is checked.
  template <class Container, std::integral... Extents>
    requires(requires(Container& cells) { cells.size(); })
  static Array wrap_device(Container& cells, Extents... extents) {
    detail::check_wrapped_size(cells.size(), shape_of(extents...));
    if constexpr (std::is_pointer_v<decltype(cells.data())>) {
      return wrap_device(cells.data(), extents...);
    } else {
      return wrap_device(cells.data().get(), extents...);
    }
  }

  int width() const noexcept { return static_cast<int>(grid_->shape().extent.x); }
  int height() const noexcept { return static_cast<int>(grid_->shape().extent.y); }
  int depth() const noexcept { return static_cast<int>(grid_->shape().extent.z); }
  std::int64_t size() const noexcept { return grid_->shape().extent.volume(); }
  bool empty() const noexcept { return size() == 0; }

  /// The cell at (x[, y[, z]]), on the host. The index is checked: in a hot loop, use `data()`.
  template <class... Indices>
  __attribute__((always_inline)) T& operator()(Indices... indices) {
    return data()[offset_of(indices...)];
  }

  template <class... Indices>
  __attribute__((always_inline)) const T& operator()(Indices... indices) const {
    return data()[offset_of(indices...)];
  }

  /// One cell, from whichever side is current. The grid stays where it is.
  T get(int x, int y = 0, int z = 0) const {
    detail::Slots<T, 1> cell;
    grid_->fetch_cell(detail::offset_in(grid_->shape(), {x, y, z}), &cell[0]);
    return cell[0];
  }

  /// The cells on the host, dense, x fastest. The forms that are not const mark them changed.
  T* data() { return static_cast<T*>(grid_->write_host()); }
  const T* data() const { return static_cast<const T*>(grid_->read_host()); }
  T* begin() { return data(); }
  T* end() { return data() + size(); }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size(); }
  std::span<T> span() { return {begin(), end()}; }
  std::span<const T> span() const { return {begin(), end()}; }

  /// The cells on the current GPU, in the same order, for kernels of your own.
  T* device_data() { return static_cast<T*>(grid_->write(detail::Side::device)); }
  const T* device_data() const { return static_cast<const T*>(grid_->read(detail::Side::device)); }

  /// Sets every cell to `value`, and the step count to 0.
  void fill(T value) {
    T* const cells = static_cast<T*>(grid_->overwrite(detail::Side::host));
    for (std::int64_t index = 0, count = size(); index < count; ++index) cells[index] = value;
    set_step(0);
    sync();
  }

  /// How many steps the grid has been advanced.
  std::int64_t step() const noexcept { return grid_->step(); }
  void set_step(std::int64_t step) noexcept { grid_->set_step(step); }

  /// New storage with the same cells and step count.
  Array clone() const { return Array(grid_->clone()); }

  /// A handle through which a functor can read these cells, whatever its own grid's shape.
  View<T, Rank> view() const { return detail::Access::make<View<T, Rank>>(grid_); }

  /// For a wrapped grid: carries changes made on the other side into the caller's memory, and
  /// forgets that side's copy. A run does this by itself.
  void sync() const {
    detail::Transfers transfers;
    grid_->settle(transfers);
  }

  /// Frees the second grid that runs keep between them. The next run allocates it again.
  void shrink_to_fit() { grid_->release_spare(); }

 private:
  friend detail::Access;

  explicit Array(std::shared_ptr<detail::Grid> grid) : grid_(std::move(grid)) {}

  template <class... Borrowed>
  explicit Array(detail::Shape shape, Borrowed... borrowed)
      : grid_(detail::Grid::make(shape, sizeof(T), borrowed...)) {
    detail::require_plain_cell<T>();
  }

  template <class... Extents>
  static detail::Shape shape_of(Extents... extents) {
    static_assert(sizeof...(Extents) == Rank, "pskel: an Array takes one extent for each axis");
    return detail::make_shape(extents...);
  }

  template <class... Indices>
  __attribute__((always_inline)) detail::Index offset_of(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank, "pskel: an Array takes one index for each axis");
    return detail::offset_in(grid_->shape(), detail::make_point(indices...));
  }

  std::shared_ptr<detail::Grid> grid_;
};

}  // namespace pskel
