#include "pskel/containers/patch.hpp"

#include <algorithm>
#include <cstring>

namespace pskel::detail {
namespace {

// Structs are read once for each word, so they are taken in blocks that the first cache holds.
constexpr Index block_bytes = 16'384;

// Calls `copy` with the size as a constant where it is a common one: the copy then needs no call.
template <class Copy>
void with_size(std::size_t bytes, const Copy& copy) {
  if (bytes == 4) return copy(std::integral_constant<std::size_t, 4>{});
  if (bytes == 8) return copy(std::integral_constant<std::size_t, 8>{});
  if (bytes == 1) return copy(std::integral_constant<std::size_t, 1>{});
  if (bytes == 2) return copy(std::integral_constant<std::size_t, 2>{});
  copy(bytes);
}

// One word of the cells of some rows. The distances are in bytes.
struct WordRows {
  WordRows(const Patch& patch, Point corner, Word word)
      : first(patch.address(corner, word)),
        step(patch.words != nullptr ? word.bytes : static_cast<Index>(patch.cell_bytes)),
        pitch(patch.strides.row * static_cast<Index>(patch.cell_bytes)) {}

  std::byte* first;
  Index step;
  Index pitch;
};

void copy_word(WordRows to, WordRows from, int word_bytes, Point size) {
  if (to.step == word_bytes && from.step == word_bytes) {
    return with_size(size.x * word_bytes, [=](auto bytes) {
      for (Index y = 0; y < size.y; ++y) {
        std::memcpy(to.first + y * to.pitch, from.first + y * from.pitch, bytes);
      }
    });
  }
  with_size(word_bytes, [=](auto bytes) {
    for (Index y = 0; y < size.y; ++y) {
      std::byte* const to_row = to.first + y * to.pitch;
      const std::byte* const from_row = from.first + y * from.pitch;
#pragma GCC unroll 4
      for (Index x = 0; x < size.x; ++x) {
        std::memcpy(to_row + x * to.step, from_row + x * from.step, bytes);
      }
    }
  });
}

void copy_words(const Patch& to, const Patch& from, Point corner, Point size) {
  const Words& to_words = *(to.words != nullptr ? to.words : from.words);
  const Words& from_words = *(from.words != nullptr ? from.words : to.words);
  std::size_t held = 0;
  for (int number = 0; number < to_words.count; ++number) held += to_words.list[number].bytes;
  // Padding is zeroed, so that equal cells give equal files.
  for (Index y = 0; to.words == nullptr && held < to.cell_bytes && y < size.y; ++y) {
    std::memset(to.address(corner + Point{0, y, 0}), 0, size.x * to.cell_bytes);
  }
  for (int number = 0; number < to_words.count; ++number) {
    const Word word = to_words.list[number];
    copy_word({to, corner, word}, {from, corner, from_words.list[number]}, word.bytes, size);
  }
}

}  // namespace

void Patch::gather(Point cell, void* value) const {
  copy_box({value, cell, {}, {}, cell_bytes}, *this, {cell, cell + Point{1, 1, 1}});
}

void Patch::scatter(Point cell, const void* value) const {
  copy_box(*this, {const_cast<void*>(value), cell, {}, {}, cell_bytes},
           {cell, cell + Point{1, 1, 1}});
}

void copy_box(const Patch& to, const Patch& from, const Box& cells) {
  if (cells.empty()) return;
  const Point size = cells.size();
  if (to.words == nullptr && from.words == nullptr) {
    return with_size(size.x * to.cell_bytes, [cells, from, to](auto bytes) {
      for_each_point(cells.with(0, cells.begin.x, cells.begin.x + 1), [&](Point start) {
        std::memcpy(to.address(start), from.address(start), bytes);
      });
    });
  }
  const bool converts = to.words == nullptr || from.words == nullptr;
  const Index block = converts ? block_bytes / static_cast<Index>(to.cell_bytes) : size.volume();
  const Index rows = larger<Index>(block / size.x, 1);
  for (Point corner = cells.begin; corner.z < cells.end.z; ++corner.z) {
    for (corner.y = cells.begin.y; corner.y < cells.end.y; corner.y += rows) {
      for (corner.x = cells.begin.x; corner.x < cells.end.x; corner.x += block) {
        copy_words(to, from, corner, cells.within({corner, corner + Point{block, rows, 1}}).size());
      }
    }
  }
}

void copy_stretch(void* structs, const Patch& grid, Index first, Index count) {
  // The planes of a dense grid follow each other as its rows do.
  const Index width = grid.strides.row;
  const Patch to{structs, grid.origin + Point{first, 0, 0}, grid.strides, {}, grid.cell_bytes};
  for (Index done = first, end = first + count; done < end;) {
    const Point start = grid.origin + Point{done % width, done / width, 0};
    const Index length = smaller(end - done, width - done % width);
    const Index rows = length == width ? (end - done) / width : 1;
    copy_box(to, grid, {start, start + Point{length, rows, 1}});
    done += length * rows;
  }
}

}  // namespace pskel::detail
