// A Grid's second layout: split rows, which hold one array for each word of the cell.
#include <omp.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "pskel/containers/grid.hpp"
#include "pskel/runtime/launch.hpp"
#include "pskel/runtime/log.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// A thread changes at least a row at a time, and so many bytes where rows are short.
constexpr Index batch_bytes = 16'384;
constexpr Index least_bytes_a_thread = 1 << 18;

Index batch_rows(const Storage& storage) {
  return div_up(batch_bytes, storage.shape().extent.x * static_cast<Index>(storage.cell_bytes()));
}

std::size_t bytes_of_batch(const Storage& storage) {
  return align_up(batch_rows(storage) * storage.shape().extent.x * storage.cell_bytes(),
                  allocation_alignment);
}

}  // namespace

// As one plane, which has all the rows.
Patch Grid::host_cells() const {
  const Point extent = shape().extent;
  const Box rows{{}, {extent.x, extent.y * extent.z, 1}};
  return Patch::dense(storage_.cells(Side::host), rows, storage_.cell_bytes())
      .split(is_split() ? words_.get() : nullptr);
}

// Each row is copied aside, and back in the other layout. With no words, that is structs.
void Grid::lay_out(const Words* words) {
  log_parts(LogLevel::debug, words != nullptr ? "splitting" : "joining", " the rows of a grid of ",
            to_string(shape()));
  const Patch from = host_cells();
  const Point extent = shape().extent;
  const Index rows = extent.y * extent.z;
  const Index batch = batch_rows(storage_);
#pragma omp parallel for num_threads(threads_)
  for (Index first = 0; first < rows; first += batch) {
    const Box cells{{0, first, 0}, {extent.x, smaller(first + batch, rows), 1}};
    void* const aside =
        static_cast<std::byte*>(rows_.data()) + omp_get_thread_num() * bytes_of_batch(storage_);
    std::memcpy(aside, from.address(cells.begin), cells.size().volume() * from.cell_bytes);
    copy_box(from.split(words), Patch::dense(aside, cells, from.cell_bytes).split(from.words),
             cells);
  }
  current_ = words != nullptr ? Current::split : Current::host;
}

void* Grid::bring_split(const Words& words, int threads, Transfers& transfers) {
  if (is_split()) return storage_.cells(Side::host);
  void* const cells = bring(Side::host, transfers);
  const std::scoped_lock lock(mutex_);
  const Index worth = div_up(static_cast<Index>(storage_.bytes()), least_bytes_a_thread);
  const auto team =
      static_cast<int>(std::min({Index{threads}, worth, shape().extent.y * shape().extent.z}));
  if (team != threads_) {
    rows_ = Allocation(Space::host, team * bytes_of_batch(storage_));
    threads_ = team;
  }
  if (!words_) words_ = std::make_unique<const Words>(words);
  snapshot_ = {};
  lay_out(words_.get());
  return cells;
}

void Grid::join_if_borrowed() noexcept {
  const std::scoped_lock lock(mutex_);
  const bool is_borrowed = storage_.is_borrowed(Side::host) || storage_.is_borrowed(Side::device);
  if (is_split() && is_borrowed) lay_out(nullptr);
}

void Grid::fetch_stretch(Index first, Index count, void* cells) {
  const std::shared_lock lock(mutex_);
  copy_stretch(cells, host_cells(), first, count);
}

}  // namespace pskel::detail
