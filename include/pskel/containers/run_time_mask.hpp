// Mask: offsets and weights that are chosen while the program runs.
#pragma once

#include <atomic>
#include <type_traits>

#include "pskel/containers/access.hpp"
#include "pskel/containers/args.hpp"
#include "pskel/containers/mask.hpp"
#include "pskel/containers/offset.hpp"
#include "pskel/runtime/convert.hpp"

namespace pskel {
namespace detail {

// Throws a ShapeError if the offset is too long, or the mask full.
void extend(Footprint& footprint, Point offset, int rank);

}  // namespace detail

/// A list of offsets with weights, behind a counted handle: a copy shares them, and so a Stencil
/// sees later additions. The functor takes it as its last parameter, by const reference.
template <class Weight, int Rank>
class Mask {
  static_assert(Rank >= 1 && Rank <= 3, "pskel: the rank must be 1, 2 or 3");

 public:
  static constexpr int rank = Rank;

  Mask() : shared_(new Shared) {}

  PSKEL_FN Mask(const Mask& other) { *this = other; }

  PSKEL_FN Mask& operator=(const Mask& other) {
    if (this == &other) return *this;
    on_device_ = other.contents();
#ifndef __CUDA_ARCH__
    ++other.shared_->handles;
    release();
#endif
    shared_ = other.shared_;
    return *this;
  }

  PSKEL_FN ~Mask() {
#ifndef __CUDA_ARCH__
    release();
#endif
  }

  /// Appends an entry. An offset may appear twice. The weight must fit its type.
  template <class Value = Weight>
  Mask& add(Offset<Rank> offset, const Value& weight) {
    const Entry entry{offset, detail::convert_exactly<Weight>(weight, "a mask's weight")};
    Contents& all = shared_->contents;
    detail::Footprint footprint = all.footprint;
    detail::extend(footprint, detail::point_of(offset), Rank);
    if (size() == all.entries.width) {
      const Args<Entry> roomier(detail::larger(2 * size(), 16));
      for (int k = 0; k < size(); ++k) roomier(k) = all.entries(k);
      all.entries = roomier;
    }
    all.entries(size()) = entry;
    all.footprint = footprint;
    all.radius = footprint.radius();
    return *this;
  }

  PSKEL_INLINE int size() const { return contents().footprint.points; }
  PSKEL_INLINE Offset<Rank> offset(int k) const {
    Offset<Rank> found;  // By members, or GCC would copy it through memory.
    found.x = entry(k).offset.x;
    found.y = entry(k).offset.y;
    found.z = entry(k).offset.z;
    // Told this, the compiler drops the check of a read at this offset.
    const detail::Fence fence = detail::Fence::of(contents().footprint);
    if (!fence.contains<int>({found.x, Rank > 1 ? found.y : 0, Rank > 2 ? found.z : 0}))
      __builtin_unreachable();
    return found;
  }
  PSKEL_INLINE Weight weight(int k) const { return entry(k).weight; }

  /// The farthest that any offset goes along any axis.
  PSKEL_INLINE int radius() const { return contents().radius; }

  /// A mask of its own with the same entries.
  Mask clone() const {
    Mask copy;
    copy.shared_->contents = {contents().entries.clone(), contents().footprint, radius()};
    return copy;
  }

 private:
  // Aligned so that the GPU fetches an entry in one load.
  struct alignas(detail::larger<std::size_t>(16, alignof(Weight))) Entry {
    Offset<Rank> offset;
    Weight weight;
  };

  struct Contents {
    Args<Entry> entries;  // With room to spare, since an Args never grows.
    detail::Footprint footprint;
    int radius = 0;
  };

  struct Shared {
    Contents contents;
    std::atomic<std::int64_t> handles = 1;
  };

  PSKEL_INLINE const Contents& contents() const {
#ifdef __CUDA_ARCH__
    return on_device_;
#else
    return shared_->contents;
#endif
  }

  // In a loop up to `size()`, the compiler drops this check.
  PSKEL_INLINE const Entry& entry(int k) const {
    const Args<Entry>& entries = contents().entries;
    if (k < 0 || k >= size()) {
      entries.alarm_.raise({detail::Fault::outside_container, 1, {k, 0, 0}, {size(), 1, 1}});
    }
    return entries.cells()[k];
  }

  void release() noexcept {
    if (shared_ != nullptr && --shared_->handles == 0) delete shared_;
  }

  friend detail::Access;

  Shared* shared_ = nullptr;
  Contents on_device_;  // As they were when this handle was made, as each GPU run makes one.
};

namespace detail {

template <class Weight, int Rank>
PSKEL_INLINE const Footprint& footprint_of(const Mask<Weight, Rank>& mask) {
  return Access::contents(mask).footprint;
}

// The centre may always be read.
template <class Weight, int Rank>
PSKEL_FN bool is_in_mask(const Mask<Weight, Rank>& mask, Point offset) {
  bool found = offset == Point{};
  for (int k = 0; k < mask.size() && !found; ++k) {
    found = offset == point_of(mask.offset(k));
  }
  return found;
}

}  // namespace detail
}  // namespace pskel
