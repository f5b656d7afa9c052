// Args: the container that a functor holds, for tables and per-step values.
#pragma once

#include <concepts>
#include <cstddef>

#include "pskel/containers/access.hpp"
#include "pskel/containers/index_check.hpp"
#include "pskel/runtime/buffer.hpp"

namespace pskel {
namespace detail {

// A Storage and a count of its handles. Only host code counts: a kernel borrows the host's handle.
struct SharedArgs;

SharedArgs* create_args(Shape shape, std::size_t cell_bytes, void*& host_cells);
void retain(SharedArgs* args) noexcept;
void release(SharedArgs* args) noexcept;
void* upload(SharedArgs* args);
void download(SharedArgs* args);

// While a run copies a functor for the GPU, this uploads each Args that is copied with it.
// At any other time it does nothing.
void offer_to_run(SharedArgs* args, void*& device_cells);

}  // namespace detail

/// Cells in host and device memory, behind a counted handle: a copy shares them.
/// The host copy is the truth, and each GPU run uploads the Args in its functor.
template <class T, int Rank = 1>
class Args {
  static_assert(Rank >= 1 && Rank <= 3, "pskel: the rank must be 1, 2 or 3");

 public:
  int width = 0;
  int height = Rank > 1 ? 0 : 1;
  int depth = Rank > 2 ? 0 : 1;
  T* hostArray = nullptr;
  T* deviceArray = nullptr;  ///< Set by `copy_to_device`, and in the functor that a GPU runs.

  Args() = default;

  /// Zeroed cells: (width), (width, height) or (width, height, depth).
  template <std::integral... Extents>
    requires(sizeof...(Extents) > 0)
  explicit Args(Extents... extents) {
    static_assert(sizeof...(Extents) == Rank, "pskel: an Args takes one extent for each axis");
    detail::require_plain_cell<T>();
    const detail::Shape shape = detail::make_shape(extents...);
    void* cells = nullptr;
    shared_ = detail::create_args(shape, sizeof(T), cells);
    hostArray = static_cast<T*>(cells);
    width = static_cast<int>(shape.extent.x);
    height = static_cast<int>(shape.extent.y);
    depth = static_cast<int>(shape.extent.z);
  }

  PSKEL_FN Args(const Args& other) { *this = other; }

  PSKEL_FN Args& operator=(const Args& other) {
    if (this == &other) return *this;
    void* device_cells = other.deviceArray;
    alarm_ = other.alarm_;
#ifndef __CUDA_ARCH__
    detail::offer_to_run(other.shared_, device_cells);
    detail::retain(other.shared_);
    detail::release(shared_);
#endif
    shared_ = other.shared_;
    width = other.width;
    height = other.height;
    depth = other.depth;
    hostArray = other.hostArray;
    deviceArray = static_cast<T*>(device_cells);
    return *this;
  }

  PSKEL_FN ~Args() {
#ifndef __CUDA_ARCH__
    detail::release(shared_);
#endif
  }

  /// The cell at (x[, y[, z]]), on whichever side the calling code runs. The index is checked.
  template <class... Indices>
  PSKEL_INLINE T& operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank, "pskel: an Args takes one index for each axis");
    return detail::checked_cell(cells(), {width, height, depth}, alarm_, indices...);
  }

  PSKEL_INLINE int getWidth() const { return width; }
  PSKEL_INLINE int getHeight() const { return height; }
  PSKEL_INLINE int getDepth() const { return depth; }
  PSKEL_INLINE std::int64_t size() const { return detail::Point{width, height, depth}.volume(); }

  /// New storage with the same host cells.
  Args clone() const {
    Args copy;
    if constexpr (Rank == 1) copy = Args(width);
    if constexpr (Rank == 2) copy = Args(width, height);
    if constexpr (Rank == 3) copy = Args(width, height, depth);
    if (size() > 0) __builtin_memcpy(copy.hostArray, hostArray, size() * sizeof(T));
    return copy;
  }

  /// For kernels of your own: uploads the cells, so that this handle can be passed to a kernel.
  void copy_to_device() { deviceArray = static_cast<T*>(detail::upload(shared_)); }

  /// Fetches what such a kernel wrote.
  void copy_to_host() const { detail::download(shared_); }

 private:
  template <class Weight, int MaskRank>
  friend class Mask;
  friend detail::Access;

  PSKEL_INLINE T* cells() const {
#ifdef __CUDA_ARCH__
    return deviceArray;
#else
    return hostArray;
#endif
  }

  detail::SharedArgs* shared_ = nullptr;
  detail::Alarm alarm_;
};

template <class T>
using Args2D = Args<T, 2>;

template <class T>
using Args3D = Args<T, 3>;

}  // namespace pskel
