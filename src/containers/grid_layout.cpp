// A Grid's second layout: split rows, which hold one array for each word of the cell.
#include <omp.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <span>

#include "containers/layout_lock.hpp"
#include "pskel/containers/grid.hpp"
#include "pskel/runtime/check.hpp"
#include "pskel/runtime/copy.hpp"
#include "pskel/runtime/launch.hpp"
#include "pskel/runtime/log.hpp"
#include "runtime/cuda_api.hpp"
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

void log_change(bool splits, const Shape& shape) {
  log_parts(LogLevel::debug, splits ? "splitting" : "joining", " the rows of a grid of ",
            to_string(shape));
}

}  // namespace

std::shared_mutex& gpu_layout_mutex() {
  static std::shared_mutex mutex;
  return mutex;
}

// As one plane, which has all the rows.
Patch Grid::host_cells() const {
  const Point extent = shape().extent;
  const Box rows{{}, {extent.x, extent.y * extent.z, 1}};
  return Patch::dense(storage_.cells(Side::host), rows, storage_.cell_bytes())
      .split(is_split(Side::host) ? words_.get() : nullptr);
}

// Each row is copied aside, and back in the other layout. With no words, that is structs.
void Grid::lay_out(const Words* words) {
  log_change(words != nullptr, shape());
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
  current_ = words != nullptr ? Current::split_on_host : Current::host;
}

// It waits, since whoever asks next may use any stream.
void Grid::lay_out_on_gpu(bool splits, StreamHandle stream) {
  log_change(splits, shape());
  const std::scoped_lock lock(gpu_layout_mutex());
  const Point extent = shape().extent;
  void* cells = storage_.provide(Side::device);
  auto width = static_cast<int>(extent.x);
  std::array<void*, 3> arguments{static_cast<void*>(&cells), &width, &splits};
  constexpr unsigned threads = 256;
  check(cuda_api::launch({layout_kernel_,
                          static_cast<unsigned>(extent.y * extent.z),
                          {threads, 1, 1},
                          width * storage_.cell_bytes(),
                          stream},
                         arguments.data()),
        "changing a grid's layout");
  current_ = splits ? Current::split_on_device : Current::device;
  wait_for(stream);
}

void Grid::join(StreamHandle stream) {
  if (is_split(Side::host)) lay_out(nullptr);
  if (is_split(Side::device)) lay_out_on_gpu(false, stream);
}

void* Grid::bring_split_to_gpu(const Words& words, const void* layout_kernel,
                               Transfers& transfers) {
  if (is_split(Side::device)) return storage_.provide(Side::device);
  void* const cells = bring(Side::device, transfers);
  const std::scoped_lock lock(mutex_);
  if (!words_) words_ = std::make_unique<const Words>(words);
  layout_kernel_ = layout_kernel;
  snapshot_ = {};
  lay_out_on_gpu(true, transfers.stream);
  return cells;
}

void Grid::fetch_split_cell_from_gpu(Index offset, void* cell) const {
  const Index width = shape().extent.x;
  const Patch rows =
      Patch::dense(storage_.cells(Side::device), {{}, {width, 1, 1}}, storage_.cell_bytes())
          .split(words_.get());
  std::memset(cell, 0, rows.cell_bytes);
  for (const Word word : std::span(words_->list, words_->count)) {
    copy_bytes(CopyDirection::device_to_host, static_cast<std::byte*>(cell) + word.offset,
               rows.address({offset % width, offset / width, 0}, word), word.bytes);
  }
}

void* Grid::bring_split(const Words& words, int threads, Transfers& transfers) {
  if (is_split(Side::host)) return storage_.cells(Side::host);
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
  try {
    if (is_borrowed) join(thread_stream());
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): CUDA has failed, which is in the log.
  }
}

void Grid::fetch_stretch(Index first, Index count, void* cells) {
  const std::shared_lock lock(mutex_);
  copy_stretch(cells, host_cells(), first, count);
}

}  // namespace pskel::detail
