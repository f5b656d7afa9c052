// View: how a functor reads a grid of another shape.
#pragma once

#include <memory>
#include <new>
#include <utility>

#include "pskel/containers/access.hpp"
#include "pskel/containers/grid.hpp"
#include "pskel/containers/index_check.hpp"

namespace pskel {
namespace detail {

// While a run copies a functor, this brings the grid to where the run is, and points at it there.
// At any other time it does nothing.
void offer_to_run(Grid& grid, const void*& cells);

}  // namespace detail

/// A read-only handle to an Array, from its `view()`. A functor may hold one as it holds an Args.
/// Each run reads the Array as it is at the run's start, on the run's own device.
template <class T, int Rank>
class View {
 public:
  PSKEL_FN View(const View& other)
      : extent_(other.extent_), cells_(other.cells_), alarm_(other.alarm_) {
#ifndef __CUDA_ARCH__
    detail::offer_to_run(*other.grid_, cells_);
    new (&grid_) Handle(other.grid_);
#endif
  }

  View& operator=(const View& other) {
    const View copy(other);
    grid_ = copy.grid_;
    extent_ = copy.extent_;
    cells_ = copy.cells_;
    alarm_ = copy.alarm_;
    return *this;
  }

  PSKEL_FN ~View() {
#ifndef __CUDA_ARCH__
    grid_.~Handle();
#endif
  }

  /// The cell at (x[, y[, z]]), whose index is checked.
  template <class... Indices>
  PSKEL_INLINE T operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank, "pskel: a View takes one index for each axis");
    const void* cells = cells_;
#ifndef __CUDA_ARCH__
    // No run has brought the cells. An audit takes that for a fault, so no fast loop comes here.
    const detail::Checking way = detail::checking();
    if (way != detail::Checking::audit && way != detail::Checking::done && cells == nullptr) {
      cells = grid_->read_host();
    }
#endif
    return detail::checked_cell(static_cast<const T*>(cells), extent_, alarm_, indices...);
  }

  PSKEL_INLINE int width() const { return static_cast<int>(extent_.x); }
  PSKEL_INLINE int height() const { return static_cast<int>(extent_.y); }
  PSKEL_INLINE int depth() const { return static_cast<int>(extent_.z); }

 private:
  friend detail::Access;
  using Handle = std::shared_ptr<detail::Grid>;

  explicit View(Handle grid) : grid_(std::move(grid)), extent_(grid_->shape().extent) {}

  // In a union, so that device code neither copies nor destroys it.
  union {
    Handle grid_;
  };
  detail::Point extent_;
  const void* cells_ = nullptr;  // Set only in a run's own copy.
  detail::Alarm alarm_;
};

}  // namespace pskel
