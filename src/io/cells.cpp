#include "io/cells.hpp"

#include "runtime/text.hpp"

namespace pskel::detail {

Shape fit_shape(std::span<const Index> extents, int rank) {
  Shape shape{rank, {1, 1, 1}};
  for (int axis = 0; axis < std::ssize(extents); ++axis) {
    if (axis < rank) {
      shape.extent = shape.extent.with(axis, checked_extent(extents[axis]));
    } else if (extents[axis] != 1) {
      throw IoError(text("it has ", extents.size(), " axes, but the Array has rank ", rank));
    }
  }
  return shape;
}

void require_bytes(Shape claimed, long double bytes_for_each_cell, std::uint64_t bytes_present) {
  const Point extent = claimed.extent;
  if (bytes_for_each_cell * extent.x * extent.y * extent.z > bytes_present) {
    throw IoError(text("it ends too soon: its header promises ", to_string(claimed),
                       " cells, but there are only ", bytes_present, " bytes to hold them"));
  }
}

}  // namespace pskel::detail
