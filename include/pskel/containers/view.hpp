// View: how a functor reads a grid of another shape.
#pragma once

#include <memory>
#include <new>
#include <utility>

#include "pskel/containers/access.hpp"
#include "pskel/containers/fault.hpp"
#include "pskel/containers/grid.hpp"

namespace pskel {
namespace detail {

// While a run copies a functor, this brings the grid to where the run is, and points at it there.
// At any other time it does nothing.
void offer_to_run(Grid& grid, const void*& cells, Fault*& note);

}  // namespace detail

/// A read-only handle to an Array, from its `view()`. A functor may hold one as it holds an Args.
/// Each run reads the Array as it is at the run's start, on the run's own device.
template <class T, int Rank>
class View {
 public:
  PSKEL_FN View(const View& other)
      : extent_(other.extent_), cells_(other.cells_), note_(other.note_) {
#ifndef __CUDA_ARCH__
    detail::offer_to_run(*other.grid_, cells_, note_);
    new (&grid_) Handle(other.grid_);
#endif
  }

  View& operator=(const View& other) {
    const View copy(other);
    grid_ = copy.grid_;
    extent_ = copy.extent_;
    cells_ = copy.cells_;
    note_ = copy.note_;
    return *this;
  }

  PSKEL_FN ~View() {
#ifndef __CUDA_ARCH__
    grid_.~Handle();
#endif
  }

  /// The cell at (x[, y[, z]]), which must lie in the grid.
  template <class... Indices>
  PSKEL_INLINE T operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank, "pskel: a View takes one index for each axis");
    const detail::Point index = detail::make_point(indices...);
    const bool legal = detail::check_index(index, {Rank, extent_}, note_);
    const void* cells = cells_;
#ifndef __CUDA_ARCH__
    if (cells == nullptr) [[unlikely]]
      cells = grid_->read_host();  // No run is under way.
#endif
    return static_cast<const T*>(cells)[legal ? detail::dense_strides(extent_).offset(index) : 0];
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
  detail::Fault* note_ = nullptr;
};

}  // namespace pskel
