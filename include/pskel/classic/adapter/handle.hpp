// What every classic container is, without its type. It owns nothing, so that a kernel can take it
// by value at no cost. A registry owns the memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "pskel/classic/adapter/checks.hpp"

namespace pskel::detail::classic {

// A box of cells in one block of memory.
struct Cells {
  void* first = nullptr;
  Strides strides = {};
  std::uint64_t block = 0;  // Its number in the registry, which is never used twice.
};

// Extents and positions are in the order of memory: x is contiguous.
struct Handle {
  Point extent;
  std::size_t cell_bytes = 0;
  std::size_t real_size = 0;  // The cells of the whole block.
  Cells host = {};
  Cells device = {};
  bool is_slice = false;
  bool is_args = false;  // Then every run keeps its two sides alike.
  int rank = 0;          // 0 for a mask's entries.

  // In a tiled or partitioned run, how many cells at the start and the end of each axis are absent
  // or stale.
  Point skipped_before = {};
  Point skipped_after = {};

  template <class T>
  PSKEL_INLINE T& at(std::size_t x, std::size_t y, std::size_t z) const {
#ifdef __CUDA_ARCH__
    const Cells& cells = device;
#else
    const Cells& cells = host;
#endif
    // The sum stays unsigned, as a kernel's indices are, or GCC could not vectorise a loop over x.
    const std::size_t offset = x + y * cells.strides.row + z * cells.strides.plane;
    const Point index = make_point(x, y, z);
#ifdef __CUDA_ARCH__
    if (checks_on_gpu() && !serves(cells, index)) return excuse_index<T>(bad(cells, index));
#else
    if (!serves(cells, index) && checking() != Checking::done) refuse_index(bad(cells, index));
#endif
    return static_cast<T*>(cells.first)[static_cast<Index>(offset)];
  }

  PSKEL_INLINE bool serves(const Cells& cells, Point index) const {
    return cells.first != nullptr && Box{skipped_before, extent - skipped_after}.contains(index);
  }

  PSKEL_INLINE BadIndex bad(const Cells& cells, Point index) const {
    return {1, rank, is_args, cells.first != nullptr, index, extent};
  }
};

// Refuses an extent that a negative number has become.
Point checked_point(std::size_t x, std::size_t y, std::size_t z);

// Each throws an Error that speaks of `what`.
void require_cells(const Handle& handle, const char* what);
void require_same_extents(const Handle& to, const Handle& from, const char* what);

// Makes the handle one to new, zeroed cells.
void renew(Handle& handle, Point extent);

// These do nothing where that side already is as asked.
void allocate_host(Handle& handle);
void allocate_device(Handle& handle);
void free_host(Handle& handle);
void free_device(Handle& handle);

Handle clone_of(const Handle& source);
Handle slice_of(const Handle& source, Point corner, Point extent);

void copy_host_cells(const Handle& to, const Handle& from);
void copy_to_device(Handle& handle);
void copy_from_device(const Handle& to, const Handle& from);

}  // namespace pskel::detail::classic
