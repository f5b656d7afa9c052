#include "pskel/classic/adapter/handle.hpp"

#include <limits>

#include "classic/registry.hpp"
#include "pskel/classic/adapter/masks.hpp"
#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail::classic {
namespace {

std::size_t bytes_of(const Handle& handle) {
  std::size_t bytes = handle.cell_bytes;
  for (int axis = 0; axis < 3 && bytes > 0; ++axis)
    bytes = checked_bytes(handle.extent[axis], bytes);
  return bytes;
}

bool is_live(const Cells& cells) { return find_memory(cells.block) != nullptr; }

// A GPU that is full must not stop a program that may never use it. A run there says what is wrong.
Allocation twin_for_args(std::size_t bytes) {
  try {
    return gpus().empty() ? Allocation() : Allocation(Space::device, bytes);
  } catch (const CudaError&) {
    return {};
  }
}

void copy_all(const Patch& to, const Patch& from, Point extent) {
  Transfers transfers;
  copy_piece(to, from, {{{}, extent}, {}}, transfers);
  if (to.side == Side::device || from.side == Side::device) wait_for(transfers.stream);
}

}  // namespace

Point checked_point(std::size_t x, std::size_t y, std::size_t z) {
  const Point point = make_point(x, y, z);
  if (const Index least = smaller(point.x, smaller(point.y, point.z)); least < 0) {
    throw ShapeError(text("an extent or a position cannot be negative, but it is ", least));
  }
  return point;
}

void refuse_entry(std::size_t entry, std::size_t count) {
  throw ShapeError(
      text("cannot set entry ", static_cast<Index>(entry), " of a mask of ", count, " entries"));
}

void require_cells(const Handle& handle, const char* what) {
  if (handle.extent.volume() > 0 && !is_live(handle.host)) {
    throw Error(text(what, " has no cells on the host: they have been freed"));
  }
}

void require_same_extents(const Handle& to, const Handle& from, const char* what) {
  if (to.extent == from.extent) return;
  throw ShapeError(text(what, " must have the same extents, but in the order of memory they have ",
                        to_string(Shape{3, from.extent}), " and ", to_string(Shape{3, to.extent})));
}

void renew(Handle& handle, Point extent) {
  Handle fresh{.extent = extent,
               .cell_bytes = handle.cell_bytes,
               .is_args = handle.is_args,
               .rank = handle.rank};
  allocate_host(fresh);
  handle = fresh;
}

void allocate_host(Handle& handle) {
  const std::size_t bytes = bytes_of(handle);
  if (bytes == 0 || is_live(handle.host)) return;
  Memory memory{Allocation(Space::host, bytes),
                handle.is_args ? twin_for_args(bytes) : Allocation(), handle.is_args,
                handle.cell_bytes};
  void* const cells = memory.cells.data();
  void* const twin = memory.twin.data();
  handle.host = {cells, dense_strides(handle.extent), enrol(std::move(memory))};
  if (handle.is_args) handle.device = {twin, handle.host.strides};
  handle.real_size = handle.extent.volume();
  handle.is_slice = false;
}

void allocate_device(Handle& handle) {
  const std::size_t bytes = bytes_of(handle);
  if (handle.is_args || bytes == 0 || is_live(handle.device)) return;
  Allocation cells(gpus().empty() ? Space::host : Space::device, bytes);
  void* const first = cells.data();
  handle.device = {first, dense_strides(handle.extent), enrol({std::move(cells)})};
}

void free_host(Handle& handle) {
  if (!handle.is_slice) dismiss(handle.host.block);
  handle.host = {};
  if (handle.is_args) handle.device = {};
}

void free_device(Handle& handle) {
  if (handle.is_args) return;
  dismiss(handle.device.block);
  handle.device = {};
}

Handle clone_of(const Handle& source) {
  Handle clone = source;
  renew(clone, source.extent);
  copy_host_cells(clone, source);
  return clone;
}

Handle slice_of(const Handle& source, Point corner, Point extent) {
  require_cells(source, "the source of a slice");
  for (int axis = 0; axis < 3; ++axis) {
    if (extent[axis] <= source.extent[axis] - corner[axis]) continue;
    throw ShapeError(text("a slice of ", extent[axis], " cells from ", corner[axis],
                          " does not lie within an extent of ", source.extent[axis]));
  }
  const auto from_corner = [&](Cells cells) -> Cells {
    if (cells.first == nullptr || extent.volume() == 0) return {};
    cells.first = patch_of(source, cells).address(corner);
    return cells;
  };
  Handle slice = source;
  slice.extent = extent;
  slice.is_slice = true;
  slice.host = from_corner(source.host);
  slice.device = source.is_args ? from_corner(source.device) : Cells{};
  return slice;
}

void copy_host_cells(const Handle& to, const Handle& from) {
  require_same_extents(to, from, "the two sides of a copy");
  require_cells(to, "the destination of a copy");
  require_cells(from, "the source of a copy");
  if (to.host.block != from.host.block) {
    return copy_all(patch_of(to, to.host), patch_of(from, from.host), to.extent);
  }
  // Two slices of one array may overlap.
  const Allocation cells(Space::host, bytes_of(from));
  const Patch between = Patch::dense(cells.data(), {{}, from.extent}, from.cell_bytes);
  copy_all(between, patch_of(from, from.host), to.extent);
  copy_all(patch_of(to, to.host), between, to.extent);
}

void copy_to_device(Handle& handle) {
  if (handle.is_args) return;
  require_cells(handle, "the source of copyToDevice");
  allocate_device(handle);
  copy_all(patch_of(handle, handle.device), patch_of(handle, handle.host), handle.extent);
}

void copy_from_device(const Handle& to, const Handle& from) {
  if (from.is_args) return copy_host_cells(to, from);
  require_same_extents(to, from, "the two sides of a copy");
  require_cells(to, "the destination of a copy");
  if (from.extent.volume() > 0 && !is_live(from.device)) {
    throw Error("the source of a copy has no cells on the device: call copyToDevice first");
  }
  copy_all(patch_of(to, to.host), patch_of(from, from.device), to.extent);
}

}  // namespace pskel::detail::classic
