// What all the handles to one Array share: its storage, which side of it is current, and in which
// layout.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <shared_mutex>

#include "pskel/containers/fault.hpp"
#include "pskel/containers/patch.hpp"

namespace pskel::detail {

class Grid {
 public:
  Grid(Shape shape, std::size_t cell_bytes);
  Grid(Shape shape, std::size_t cell_bytes, Side home, void* borrowed);

  // The library compiles make_shared, so that no program has to.
  static std::shared_ptr<Grid> make(Shape shape, std::size_t cell_bytes);
  static std::shared_ptr<Grid> make(Shape shape, std::size_t cell_bytes, Side home, void* borrowed);

  const Storage& storage() const noexcept { return storage_; }
  const Shape& shape() const noexcept { return storage_.shape(); }

  std::int64_t step() const noexcept { return step_; }
  void set_step(std::int64_t step) noexcept { step_ = step; }

  // For users' code. These are inline because Array::operator() calls them for every cell.
  const void* read_host() {
    if (is_being_written_ || current_.load(std::memory_order_acquire) >= Current::device) {
      return read(Side::host);
    }
    return storage_.cells(Side::host);
  }
  void* write_host() {
    if (is_being_written_ || current_.load(std::memory_order_acquire) != Current::host) {
      return write(Side::host);
    }
    return storage_.cells(Side::host);
  }

  // Makes `side` current. `write` also marks the opposite side stale.
  const void* read(Side side);
  void* write(Side side);

  // Copies one cell to the host, and leaves the grid where it is.
  void fetch_cell(Index offset, void* cell);

  std::shared_ptr<Grid> clone();
  bool overlaps(const Grid& other) const noexcept { return storage_.overlaps(other.storage_); }

  // For runs, which count their transfers, and read the caller's memory anew at their start.
  void* bring(Side side, Transfers& transfers);

  // For a run that will write the grid: its cells, with their rows split. They stay so until
  // someone asks for structs, which is done on as many threads, or by the same kernel.
  void* bring_split(const Words& words, int threads, Transfers& transfers);
  void* bring_split_to_gpu(const Words& words, const void* layout_kernel, Transfers& transfers);
  void join_if_borrowed() noexcept;
  bool is_split(Side side) const noexcept { return current_ == split_on(side); }

  // Copies so many cells out as structs, if the host's are current, and leaves their layout as it
  // is.
  void fetch_stretch(Index first, Index count, void* cells);

  // A side that holds the current cells; the GPU's, if both do.
  Side current_side() const noexcept {
    return current_ == Current::host || is_split(Side::host) ? Side::host : Side::device;
  }

  // Allocates that side, and changes nothing else.
  void provide(Side side);

  // Of the cells and the spare, how many bytes lie on the GPU.
  std::size_t gpu_bytes(bool with_spare);

  // Lets the GPU copy the host's cells, and the spare, in the background.
  void pin_host();

  // For a writer that will set every cell, and so needs none copied.
  void* overwrite(Side side);

  // A second grid for a run to alternate with. It is kept for the next run.
  void* spare(Side side);
  void adopt_spare(Side side, Transfers& transfers);
  void release_spare();

  // In place of a spare on the GPU: memory that overlaps the cells, all but at least `slack` bytes.
  // The cells may move, and must be brought again.
  void* overlapping_spare(std::size_t slack, Transfers& transfers);
  void adopt_overlapping_spare();

  // A copy of the current cells in the host's memory, and the way back to them.
  Allocation back_up(Transfers& transfers);
  void restore(const Allocation& backup, Transfers& transfers);

  // Keeps a reduction's or a distributed run's memory for the next, since allocating is slow.
  Allocation swap_scratch(Allocation scratch);
  std::size_t scratch_gpu_bytes();

  // For a grid over the caller's memory: carries changes home, and forgets the other side's copy,
  // since the caller may now change that memory unseen. Does nothing to a grid that owns its cells.
  void settle(Transfers& transfers);

  // While one of these lives, users' code is refused the grid's cells. What a functor found there
  // through a reference would depend on the engine.
  class Writing {
   public:
    explicit Writing(Grid& grid) : grid_(grid) { grid_.is_being_written_ = true; }
    ~Writing() { grid_.is_being_written_ = false; }
    Writing(const Writing&) = delete;
    Writing& operator=(const Writing&) = delete;

   private:
    Grid& grid_;
  };

 private:
  enum class Current { host, both, device, split_on_host, split_on_device };

  static Current only(Side side) { return side == Side::host ? Current::host : Current::device; }
  static Current split_on(Side side) {
    return side == Side::host ? Current::split_on_host : Current::split_on_device;
  }
  void* make_current(Side side, Transfers& transfers);
  Patch host_cells() const;
  void lay_out(const Words* words);
  void lay_out_on_gpu(bool splits, StreamHandle stream);
  void join(StreamHandle stream);
  void fetch_split_cell_from_gpu(Index offset, void* cell) const;
  void upload_changed_cells(Transfers& transfers);
  void refuse_if_being_written() const;

  Storage storage_;
  Allocation spare_;
  Allocation scratch_;
  Allocation snapshot_;  // Of the caller's device memory, as the host saw it before writing.
  std::unique_ptr<const Words> words_;  // Of the split rows.
  Allocation rows_;  // One for each thread that changes the layout, which then cannot fail.
  int threads_ = 0;
  const void* layout_kernel_ = nullptr;
  std::atomic<Current> current_;
  std::atomic<bool> is_being_written_ = false;
  std::shared_mutex mutex_;
  std::int64_t step_ = 0;
};

// While a run copies a functor, this throws if the run writes that grid. At any other time it does
// nothing.
void offer_to_run(const Grid& grid);

// Where the cell at an index lies. Throws a ShapeError if there is none.
inline __attribute__((always_inline)) Index offset_in(const Shape& shape, Point index) {
  if (!Box{{}, shape.extent}.contains(index)) {
    const int rank_asked = larger(shape.rank, index.z != 0 ? 3 : index.y != 0 ? 2 : 1);
    throw_fault({Fault::outside_container, rank_asked, index, shape.extent});
  }
  return dense_strides(shape.extent).offset(index);
}

// Throws a ShapeError unless a container of `size` cells has exactly this shape's.
void check_wrapped_size(std::size_t size, Shape shape);

}  // namespace pskel::detail
