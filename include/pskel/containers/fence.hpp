// Keeps a functor's reads within its mask. Where the mask and an offset are both constants, the
// compiler leaves nothing of the check.
#pragma once

#include "pskel/containers/geometry.hpp"

namespace pskel::detail {

struct Fence {
  int radius;
  bool is_star;

  // All ones for an offset outside the mask, and else zero. It is made of sign bits, since GCC
  // would not vectorise a loop with those conditions in it.
  PSKEL_INLINE Index stray_bits(Point offset) const {
    const auto [x, y, z] = offset;
    const Index too_far =
        (radius + x) | (radius - x) | (radius + y) | (radius - y) | (radius + z) | (radius - z);
    const Index off_axis = ((x | -x) & (y | -y)) | ((x | -x | y | -y) & (z | -z));
    return (too_far | (is_star ? off_axis : 0)) >> 63;
  }
};

}  // namespace pskel::detail
