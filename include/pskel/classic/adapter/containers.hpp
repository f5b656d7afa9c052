// The original PSkel's Array and Args, in each rank.
#pragma once

#include "pskel/classic/adapter/handle.hpp"
#include "pskel/containers/access.hpp"

namespace pskel::detail::classic {

// An Array3D keeps its depth contiguous. Every other container keeps its width so.
template <class T, int Rank, bool IsArgs>
class Container {
  static constexpr bool is_depth_first = Rank == 3 && !IsArgs;

 public:
  PSKEL_INLINE std::size_t getWidth() const { return grid_.extent[is_depth_first ? 1 : 0]; }
  PSKEL_INLINE std::size_t getHeight() const { return grid_.extent[is_depth_first ? 2 : 1]; }
  PSKEL_INLINE std::size_t getDepth() const { return grid_.extent[is_depth_first ? 0 : 2]; }
  PSKEL_INLINE std::size_t size() const { return grid_.extent.volume(); }
  PSKEL_INLINE std::size_t memSize() const { return size() * sizeof(T); }

  /// For a slice, the cells of the container that it was first cut from.
  PSKEL_INLINE std::size_t realSize() const { return grid_.real_size; }

  /// Whether it has cells, on whichever side the calling code runs.
  PSKEL_INLINE operator bool() const {
#ifdef __CUDA_ARCH__
    return grid_.device.first != nullptr;
#else
    return grid_.host.first != nullptr;
#endif
  }

  /// New, zeroed cells. With no extents, only if it has none.
  void hostAlloc() { allocate_host(grid_); }
  void hostAlloc(std::size_t width, std::size_t height = 1, std::size_t depth = 1) {
    renew(grid_, in_memory_order(width, height, depth, 1));
  }

  /// Frees the cells for every copy. A slice only lets go of them.
  void hostFree() { free_host(grid_); }

  void hostClone(const Container& source) { grid_ = clone_of(source.grid_); }
  void hostMemCopy(const Container& source) const { copy_host_cells(grid_, source.grid_); }

  /// Becomes a view of a box of `source`, indexed from 0.
  void hostSlice(const Container& source, std::size_t column, std::size_t row, std::size_t layer,
                 std::size_t width, std::size_t height, std::size_t depth) {
    grid_ = slice_of(source.grid_, in_memory_order(column, row, layer, 0),
                     in_memory_order(width, height, depth, 1));
  }

  /// For arrays in a kernel's arguments. With no GPU, the device's side is a second block on the
  /// host, so a program that uploads before it chooses a device runs alike everywhere.
  void deviceAlloc() { allocate_device(grid_); }
  void deviceFree() { free_device(grid_); }
  void copyToDevice() { classic::copy_to_device(grid_); }
  void copyToHost() const { copy_from_device(grid_, grid_); }
  void copyFromDevice(const Container& other) const { copy_from_device(grid_, other.grid_); }

 protected:
  friend Access;

  Handle grid_{.extent = {0, Rank > 1 ? 0 : 1, Rank > 2 ? 0 : 1},
               .cell_bytes = sizeof(T),
               .is_args = IsArgs,
               .rank = Rank};

 private:
  // An axis that the rank leaves out takes `absent`, whatever the caller passed.
  static Point in_memory_order(std::size_t width, std::size_t height, std::size_t depth,
                               std::size_t absent) {
    if (is_depth_first) return checked_point(depth, width, height);
    return checked_point(width, Rank > 1 ? height : absent, Rank > 2 ? depth : absent);
  }
};

}  // namespace pskel::detail::classic

namespace PSkel {

template <class T>
class Array : public pskel::detail::classic::Container<T, 1, false> {
 public:
  Array() = default;
  Array(std::size_t size) { this->hostAlloc(size); }

  PSKEL_INLINE T& operator()(std::size_t index) const {
    return this->grid_.template at<T>(index, 0, 0);
  }
};

template <class T>
class Array2D : public pskel::detail::classic::Container<T, 2, false> {
 public:
  Array2D() = default;
  Array2D(std::size_t width, std::size_t height) { this->hostAlloc(width, height); }

  PSKEL_INLINE T& operator()(std::size_t row, std::size_t column) const {
    return this->grid_.template at<T>(column, row, 0);
  }
};

template <class T>
class Array3D : public pskel::detail::classic::Container<T, 3, false> {
 public:
  Array3D() = default;
  Array3D(std::size_t width, std::size_t height, std::size_t depth) {
    this->hostAlloc(width, height, depth);
  }

  PSKEL_INLINE T& operator()(std::size_t row, std::size_t column, std::size_t layer) const {
    return this->grid_.template at<T>(layer, column, row);
  }
};

/// Args need no upload: the host and the kernels see each other's writes between runs.
template <class T>
class Args : public pskel::detail::classic::Container<T, 1, true> {
 public:
  Args() = default;
  Args(std::size_t width) { this->hostAlloc(width); }

  PSKEL_INLINE T& operator()(std::size_t x) const { return this->grid_.template at<T>(x, 0, 0); }
};

template <class T>
class Args2D : public pskel::detail::classic::Container<T, 2, true> {
 public:
  Args2D() = default;
  Args2D(std::size_t width, std::size_t height) { this->hostAlloc(width, height); }

  PSKEL_INLINE T& operator()(std::size_t x, std::size_t y) const {
    return this->grid_.template at<T>(x, y, 0);
  }
};

template <class T>
class Args3D : public pskel::detail::classic::Container<T, 3, true> {
 public:
  Args3D() = default;
  Args3D(std::size_t width, std::size_t height, std::size_t depth) {
    this->hostAlloc(width, height, depth);
  }

  PSKEL_INLINE T& operator()(std::size_t x, std::size_t y, std::size_t z) const {
    return this->grid_.template at<T>(x, y, z);
  }
};

}  // namespace PSkel
