// What lies behind a Neighbours. Each engine has its own *source*, a struct that gives
// Rule::update the Surroundings of one cell in each layer.
#pragma once

#include "pskel/containers/neighbours.hpp"
#include "pskel/engines/patch.hpp"

namespace pskel::detail {

template <class T>
struct Surroundings {
  Patch patch;  // Its origin is the cell being updated.
  Place place;

  // For Reading::by_function.
  T (*reader)(const void* context, Index dx, Index dy, Index dz) = nullptr;
  const void* context = nullptr;

  // For a read outside the mask.
  const Alarm* alarm = nullptr;
  int mask_entries = -1;  // Of a run-time Mask.
  unsigned* has_strayed = nullptr;

  PSKEL_INLINE static Surroundings around(const T* centre, Strides strides, Place place,
                                          Seam seam = {}) {
    return {{const_cast<T*>(centre), {}, strides, seam}, place};
  }

  PSKEL_INLINE T read(Point offset, Reading way) const {
    if (way == Reading::by_function) return reader(context, offset.x, offset.y, offset.z);
    return patch.at<T>(offset);
  }
};

// The source of a cell whose whole mask lies in memory, `offset` cells into each input.
template <int Rank>
struct MemorySource {
  const void* const* inputs;
  Index offset;
  Strides strides;
  Place place;
  Seam seam = {};  // Only the grid's own ring has one, in rank 3.

  template <class Layer, class T = typename Layer::Cell>
  PSKEL_INLINE Surroundings<T> surroundings() const {
    return Surroundings<T>::around(static_cast<const T*>(inputs[Layer::number]) + offset, strides,
                                   place, Rank == 3 && Layer::number == 0 ? seam : Seam{});
  }
};

}  // namespace pskel::detail
