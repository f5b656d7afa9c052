// DistributedArray: a grid that the processes of a communicator hold between them.
#pragma once

#include <mpi.h>

#include <concepts>
#include <cstdint>
#include <utility>

#include "pskel/containers/probes.hpp"
#include "pskel/distributed/terms.hpp"
#include "pskel/execution/operand.hpp"

namespace pskel {

/// Into how many shares each axis is cut. A 0 leaves that to the library.
struct Split {
  int x = 0;
  int y = 0;
  int z = 0;

  bool operator==(const Split&) const = default;
};

namespace detail {

Operand distribute(MPI_Comm communicator, Shape shape, Split split, std::size_t cell_bytes);
Box own_cells(const Operand& operand);
Split split_of(const Operand& operand);
void fetch_from_owner(const Operand& operand, Point index, void* cell);
std::shared_ptr<Grid> gather_cells(const Operand& operand);

}  // namespace detail

/// A counted handle, like Array, and every skeleton takes it in an Array's place. Each process
/// holds one box of the cells. All processes make the same calls in the same order, with the same
/// arguments; an error in one is thrown in all, and so is a difference in their calls.
template <class T, int Rank>
class DistributedArray {
 public:
  using value_type = T;
  static constexpr int rank = Rank;

  /// Zeroed cells. Grids of one shape, communicator and Split are cut alike, and so work together.
  template <std::integral... Extents>
  DistributedArray(MPI_Comm communicator, Split split, Extents... extents)
      : operand_(
            detail::distribute(communicator, detail::make_shape(extents...), split, sizeof(T))) {
    static_assert(sizeof...(Extents) == Rank, "pskel: an Array takes one extent for each axis");
    detail::require_plain_cell<T>();
  }

  template <std::integral... Extents>
  DistributedArray(MPI_Comm communicator, Extents... extents)
      : DistributedArray(communicator, Split{}, extents...) {}

  // With no move operations, a handle that was moved from is still a handle.
  DistributedArray(const DistributedArray&) = default;
  DistributedArray& operator=(const DistributedArray&) = default;
  ~DistributedArray() = default;

  /// Of the whole grid.
  int width() const { return static_cast<int>(detail::shape_of(operand_).extent.x); }
  int height() const { return static_cast<int>(detail::shape_of(operand_).extent.y); }
  int depth() const { return static_cast<int>(detail::shape_of(operand_).extent.z); }
  std::int64_t size() const { return detail::shape_of(operand_).extent.volume(); }
  Split split() const { return detail::split_of(operand_); }

  /// This process's own cells, which may be none, and the position of their first.
  Array<T, Rank> local() const { return detail::Access::make<Array<T, Rank>>(operand_.grid); }
  Position<Rank> origin() const {
    return detail::offset_of<Rank>(detail::own_cells(operand_).begin);
  }

  /// One cell, for every process.
  T get(int x, int y = 0, int z = 0) const {
    detail::Slots<T, 1> cell;
    detail::fetch_from_owner(operand_, {x, y, z}, &cell[0]);
    return cell[0];
  }

  /// The whole grid for process 0, and an empty one for the others.
  Array<T, Rank> gather() const {
    return detail::Access::make<Array<T, Rank>>(detail::gather_cells(operand_));
  }

  /// These are as an Array's.
  void fill(T value) { local().fill(value); }
  std::int64_t step() const noexcept { return operand_.grid->step(); }
  void set_step(std::int64_t step) noexcept { operand_.grid->set_step(step); }
  DistributedArray clone() const {
    return DistributedArray({operand_.grid->clone(), operand_.share});
  }

 private:
  friend detail::Access;

  explicit DistributedArray(detail::Operand operand) : operand_(std::move(operand)) {}

  detail::Operand operand_;
};

}  // namespace pskel
