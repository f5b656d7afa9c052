// The original PSkel's map skeleton.
#pragma once

#include "pskel/classic/PSkel.h"

namespace PSkel {
inline namespace PSKEL_BUILD {

/// Each calls `mapKernel(input, output, args, indices...)` on every cell, and keeps the input.
template <class Grid, class Arguments>
class Map : public pskel::detail::classic::MapSkeleton<1, Grid, Arguments> {
  using Map::MapSkeleton::MapSkeleton;
};

template <class Grid, class Arguments>
class Map2D : public pskel::detail::classic::MapSkeleton<2, Grid, Arguments> {
  using Map2D::MapSkeleton::MapSkeleton;
};

template <class Grid, class Arguments>
class Map3D : public pskel::detail::classic::MapSkeleton<3, Grid, Arguments> {
  using Map3D::MapSkeleton::MapSkeleton;
};

}  // namespace PSKEL_BUILD
}  // namespace PSkel
