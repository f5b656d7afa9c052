#include "pskel/containers/run_time_mask.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {

void extend(Footprint& footprint, Point offset, int rank) {
  constexpr Index longest = 65535;
  constexpr int most_points = 1 << 28;
  if (footprint.points == most_points) {
    throw ShapeError(text("a Mask holds ", most_points, " offsets at most"));
  }
  for (int axis = 0; axis < rank; ++axis) {
    const Index distance = larger(offset[axis], -offset[axis]);
    if (distance > longest) {
      throw ShapeError(text("the offset ", to_string(offset, rank),
                            " does not fit a Mask, which reaches ", longest,
                            " cells along each axis"));
    }
    int& reach = footprint.reach[2 * axis + (offset[axis] > 0 ? 1 : 0)];
    reach = larger(reach, static_cast<int>(distance));
  }
  footprint.is_star = footprint.is_star && is_on_an_axis(offset);
  ++footprint.points;
}

}  // namespace pskel::detail
