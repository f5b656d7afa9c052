// The original PSkel's Mask, in each rank.
#pragma once

#include <type_traits>

#include "pskel/classic/adapter/containers.hpp"

namespace pskel::detail::classic {

[[noreturn]] void refuse_entry(std::size_t entry, std::size_t count);

template <class T, int Rank>
class MaskBase {
 public:
  std::size_t size = 0;
  std::size_t dimension = Rank;
  std::size_t range = 0;

  MaskBase() = default;

  /// `count` entries, each with no offset and no weight. With a `given_range` of 0, the range is
  /// that of the offsets.
  MaskBase(std::size_t count, T halo_value = T(), std::size_t given_range = 0)
      : size(count), range(given_range), halo_value_(halo_value) {
    renew(entries_, checked_point(count, 1, 1));
  }

  PSKEL_INLINE T getWeight(std::size_t entry) const { return entry_at(entry).weight; }

  /// The largest absolute offset, unless the program gave a range.
  PSKEL_INLINE std::size_t getRange() const { return range == measured_range_ ? reach() : range; }

  void hostFree() {
    free_host(entries_);
    *this = {};
  }

 protected:
  struct Entry {
    int offsets[Rank];
    T weight;
    std::size_t reach;  // In the first entry: that of them all, where every copy can see it.
  };

  PSKEL_INLINE Entry& entry_at(std::size_t entry) const {
    return entries_.template at<Entry>(entry, 0, 0);
  }

  void set_entry(std::size_t entry, Entry fresh) {
    if (entry >= count()) refuse_entry(entry, count());
    std::size_t farthest = reach();
    const bool may_shrink = farthest > 0 && reach_of(entry_at(entry)) == farthest;
    entry_at(entry) = fresh;
    farthest = larger(may_shrink ? 0 : farthest, reach_of(fresh));
    for (std::size_t other = 0; may_shrink && other < count(); ++other) {
      farthest = larger(farthest, reach_of(entry_at(other)));
    }
    entry_at(0).reach = farthest;
    if (range == measured_range_) range = measured_range_ = farthest;
  }

  // A position below 0 has wrapped around, and so one test finds both ends.
  template <class Cell, class Grid, class... Positions>
  PSKEL_INLINE Cell neighbour(const Grid& grid, bool is_inside, Positions... positions) const {
    return is_inside ? grid(positions...) : static_cast<Cell>(halo_value_);
  }

 private:
  friend struct MaskAccess;

  PSKEL_INLINE std::size_t count() const { return entries_.extent.x; }
  PSKEL_INLINE std::size_t reach() const { return count() > 0 ? entry_at(0).reach : 0; }

  static std::size_t reach_of(const Entry& entry) {
    Index farthest = 0;
    for (const Index offset : entry.offsets) farthest = larger(farthest, larger(offset, -offset));
    return farthest;
  }

  Handle entries_{.extent = {0, 1, 1}, .cell_bytes = sizeof(Entry)};
  T halo_value_ = T();
  std::size_t measured_range_ = 0;  // While `range` equals this, the program has given none.
};

// What a run needs of a mask.
struct MaskAccess {
  template <class Mask>
  static const Handle& entries(const Mask& mask) {
    return mask.entries_;
  }

  template <class Mask>
  static std::size_t reach(const Mask& mask) {
    return mask.reach();
  }

  // The copy that kernels get. Its `range` is current, even if another copy has been set since.
  template <class Mask>
  static Mask for_kernel(Mask mask, const void* entries_on_gpu) {
    mask.range = mask.getRange();
    mask.measured_range_ = ~mask.range;
    mask.entries_.device.first = const_cast<void*>(entries_on_gpu);
    return mask;
  }
};

}  // namespace pskel::detail::classic

namespace PSkel {

/// `get` gives an entry's neighbour without its weight, or the halo value outside the grid.
template <class T>
class Mask : public pskel::detail::classic::MaskBase<T, 1> {
 public:
  using Mask::MaskBase::MaskBase;

  void set(std::size_t entry, int offset, T weight = T()) {
    this->set_entry(entry, {{offset}, weight, 0});
  }

  template <class Cell>
  PSKEL_INLINE Cell get(std::size_t entry, const Array<Cell>& array, std::size_t index) const {
    index += this->entry_at(entry).offsets[0];
    return this->template neighbour<Cell>(array, index < array.getWidth(), index);
  }
};

template <class T>
class Mask2D : public pskel::detail::classic::MaskBase<T, 2> {
 public:
  using Mask2D::MaskBase::MaskBase;

  Mask2D() = default;

  /// From pairs of a row and a column offset, with weights of 1. It is a template so that a halo
  /// value of 0 is not taken for a null pointer.
  template <class Int>
    requires(std::is_same_v<const Int, const int>)
  Mask2D(std::size_t count, Int (*offsets)[2]) : Mask2D::MaskBase(count) {
    for (std::size_t entry = 0; entry < count; ++entry) {
      set(entry, offsets[entry][0], offsets[entry][1], static_cast<T>(1));
    }
  }

  void set(std::size_t entry, int row, int column, T weight = T()) {
    this->set_entry(entry, {{row, column}, weight, 0});
  }

  template <class Cell>
  PSKEL_INLINE Cell get(std::size_t entry, const Array2D<Cell>& array, std::size_t row,
                        std::size_t column) const {
    row += this->entry_at(entry).offsets[0];
    column += this->entry_at(entry).offsets[1];
    const bool is_inside = row < array.getHeight() && column < array.getWidth();
    return this->template neighbour<Cell>(array, is_inside, row, column);
  }
};

template <class T>
class Mask3D : public pskel::detail::classic::MaskBase<T, 3> {
 public:
  using Mask3D::MaskBase::MaskBase;

  void set(std::size_t entry, int row, int column, int layer, T weight = T()) {
    this->set_entry(entry, {{row, column, layer}, weight, 0});
  }

  template <class Cell>
  PSKEL_INLINE Cell get(std::size_t entry, const Array3D<Cell>& array, std::size_t row,
                        std::size_t column, std::size_t layer) const {
    row += this->entry_at(entry).offsets[0];
    column += this->entry_at(entry).offsets[1];
    layer += this->entry_at(entry).offsets[2];
    const bool is_inside =
        row < array.getHeight() && column < array.getWidth() && layer < array.getDepth();
    return this->template neighbour<Cell>(array, is_inside, row, column, layer);
  }
};

}  // namespace PSkel
