// What lies behind a Neighbours. Each engine has its own *source*, a struct that gives
// Rule::update the Surroundings of one cell in each layer.
#pragma once

#include "pskel/engines/pass.hpp"

namespace pskel::detail {

// A cell of a domain. A GPU's thread works out its position only after a fault, since that is slow.
struct Whereabouts {
  const Domain* domain = nullptr;
  BasicPoint<int> cell;

#ifdef __CUDACC__
  __device__ __noinline__ static Point position(const Domain* domain, int x, int y, int z) {
    return domain->position({x, y, z});
  }
#endif
};

template <class T>
struct Surroundings {
  Patch patch;  // Its origin is the cell being updated.
  Place place;

  // For Reading::by_function.
  T (*reader)(const void* context, Index dx, Index dy, Index dz) = nullptr;
  const void* context = nullptr;

  // For a read outside the mask.
  Whereabouts whereabouts = {};
  const Alarm* alarm = nullptr;
  int mask_entries = -1;  // Of a run-time Mask.
  unsigned* has_strayed = nullptr;

  PSKEL_INLINE static Surroundings around(const T* centre, Strides strides, Place place,
                                          Seam seam = {}, Whereabouts where = {}) {
    return {{const_cast<T*>(centre), {}, strides, seam}, place, nullptr, nullptr, where};
  }

  [[noreturn]] PSKEL_INLINE void refuse(int rank, Point offset, Fence fence) const {
    Point cell{place.x, place.y, place.z};
#ifdef __CUDA_ARCH__
    const auto [x, y, z] = whereabouts.cell;
    if (whereabouts.domain != nullptr) cell = Whereabouts::position(whereabouts.domain, x, y, z);
#endif
    alarm->raise(
        {Fault::outside_mask, rank, offset, cell, fence.radius, fence.is_star, mask_entries});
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
  Whereabouts whereabouts = {};

  template <class Layer, class T = typename Layer::Cell>
  PSKEL_INLINE Surroundings<T> surroundings() const {
    return Surroundings<T>::around(static_cast<const T*>(inputs[Layer::number]) + offset, strides,
                                   place, Rank == 3 && Layer::number == 0 ? seam : Seam{},
                                   whereabouts);
  }
};

template <int Rank>
PSKEL_INLINE MemorySource<Rank> inner_source(const Pass& pass, Point cell) {
  const Patch grid = pass.patch(pass.inputs[0]);
  const BasicPoint<int> narrow{static_cast<int>(cell.x), static_cast<int>(cell.y),
                               static_cast<int>(cell.z)};
  return {pass.inputs,  grid.offset(cell),
          grid.strides, pass.domain.place<Rank>(cell, pass.start.step),
          {},           {&pass.domain, narrow}};
}

}  // namespace pskel::detail
