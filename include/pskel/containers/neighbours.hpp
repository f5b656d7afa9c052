// Neighbours: what a functor sees of the grid, or of a field.
#pragma once

#include <cstdint>

#include "pskel/containers/geometry.hpp"
#include "pskel/containers/offset.hpp"
#include "pskel/containers/random.hpp"

namespace pskel {
namespace detail {

// The cell being updated, in the coordinates of the whole grid.
struct Place {
  int x;
  int y;
  int z;
  int width;
  int height;
  int depth;
  std::int64_t step;
};

PSKEL_INLINE Place place_of(Point cell, Point extent, std::int64_t step) {
  return {static_cast<int>(cell.x),
          static_cast<int>(cell.y),
          static_cast<int>(cell.z),
          static_cast<int>(extent.x),
          static_cast<int>(extent.y),
          static_cast<int>(extent.z),
          step};
}

}  // namespace detail

/// The cells around the one being updated. The type is the same on every engine, whether the
/// cells lie in memory, in a cache-sized ring or in a GPU's registers; inlining removes it.
template <class T, int Rank>
class Neighbours {
 public:
  /// The cell at an offset (dx[, dy[, dz]]) from the centre. The offset must be in the mask.
  template <class... Offsets>
  PSKEL_INLINE T operator()(Offsets... offsets) const {
    static_assert(sizeof...(Offsets) == Rank,
                  "pskel: wrong rank: Neighbours takes one offset for each axis of the grid");
    return at(detail::make_point(offsets...));
  }

  /// The same, for an offset of a Mask.
  PSKEL_INLINE T operator()(Offset<Rank> offset) const { return at(detail::point_of(offset)); }

  /// The centre's position, and the extents, always those of the whole grid.
  PSKEL_INLINE int x() const { return place_.x; }
  PSKEL_INLINE int y() const { return place_.y; }
  PSKEL_INLINE int z() const { return place_.z; }
  PSKEL_INLINE int width() const { return place_.width; }
  PSKEL_INLINE int height() const { return place_.height; }
  PSKEL_INLINE int depth() const { return place_.depth; }

  /// The grid's `step()` before this step.
  PSKEL_INLINE std::int64_t step() const { return place_.step; }

  /// A float, or with `random<double>` a double, that is uniform in [0, 1). It depends on the seed,
  /// the draw, the position and the step, and on nothing else: so on no device, and on no stage.
  template <class Real = float>
  PSKEL_INLINE Real random(std::uint64_t seed, std::uint32_t draw = 0) const {
    return detail::uniform<Real>(seed, draw, place_.x, place_.y, place_.z, place_.step);
  }

  // The engines' constructors. Where the whole mask lies in one block, a read is an index.
  PSKEL_INLINE Neighbours(const T* centre, detail::Strides strides, detail::Place place,
                          detail::Seam seam = {})
      : centre_(centre), strides_(strides), seam_(seam), place_(place) {}

  // Elsewhere, and in checked mode, a function does each read.
  using Reader = T (*)(const void* context, detail::Index dx, detail::Index dy, detail::Index dz);
  PSKEL_INLINE Neighbours(Reader reader, const void* context, detail::Place place)
      : reader_(reader), context_(context), place_(place) {}

 private:
  PSKEL_INLINE T at(detail::Point offset) const {
    if (reader_ != nullptr) return reader_(context_, offset.x, offset.y, offset.z);
    return centre_[strides_.offset(offset) - seam_.correction(offset.z)];
  }

  const T* centre_ = nullptr;
  detail::Strides strides_;
  detail::Seam seam_;
  Reader reader_ = nullptr;
  const void* context_ = nullptr;
  detail::Place place_;
};

}  // namespace pskel
