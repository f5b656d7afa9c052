// The column kernel's shared memory. A *board* is where a level's threads show each other the plane
// that they are about to update. It has a margin, which the mask reaches from the outer threads.
#pragma once

#include "pskel/engines/cuda/volume_reader.cuh"

namespace pskel::detail {

template <class Cell, int Width, int Height, int Margin>
struct Board {
  static constexpr int pitch = Width + 2 * Margin;
  static constexpr int area = (pitch * (Height + 2 * Margin) + 7) / 8 * 8;  // Aligns any word.
  static constexpr int margin_sites = 2 * Margin * (pitch + Height);

  // A board holds only the `shown` words, each in an array of its own.
  static constexpr int bytes(WordSet shown) {
    if (words_in<Cell>.count < 2) return (shown & 1) != 0 ? area * int{sizeof(Cell)} : 0;
    int sum = 0;
    for (int number = 0; number < words_in<Cell>.count; ++number) {
      if ((shown >> number & 1) != 0) sum += area * words_in<Cell>.list[number].bytes;
    }
    return sum;
  }

  __device__ static constexpr int index(int x, int y) { return (y + Margin) * pitch + x + Margin; }

  __device__ __forceinline__ static void put(std::byte* board, WordSet shown, int at,
                                             const Cell& cell) {
    for_each_shown<Cell>(board, area, shown, at,
                         [&]<class Word>(Word, auto& bits) { bits = Word::get(cell); });
  }

  // Leaves the cell's other words as they are.
  __device__ __forceinline__ static void get(std::byte* board, WordSet shown, int at, Cell& cell) {
    for_each_shown<Cell>(board, area, shown, at,
                         [&]<class Word>(Word, auto& bits) { Word::set(cell, bits); });
  }

  // The margin's sites by number: first its whole rows, and then those at the sides.
  __device__ __forceinline__ static IntPoint margin_site(int number) {
    constexpr int sides = larger(2 * Margin, 1);
    const auto outward = [](int n, int length) { return n - Margin + (n < Margin ? 0 : length); };
    const int beside = number - 2 * Margin * pitch;
    return beside < 0 ? IntPoint{number % pitch - Margin, outward(number / pitch, Height), 0}
                      : IntPoint{outward(beside % sides, Width), beside / sides, 0};
  }

  // A site beyond a wall, and where its value comes from.
  // The two share one register.
  struct Ghost {
    int both = -1;

    __device__ __forceinline__ int at() const { return both >> 16; }  // Below 0, there is none.
    __device__ __forceinline__ int from() const {
      return static_cast<std::int16_t>(both);
    }  // An index, or ~face for a constant.
  };
  static_assert(area <= INT16_MAX);

  // Where a wall runs through the board, the margin's sites move in to lie just beyond it. `corner`
  // is where the board lies in the grid.
  __device__ __forceinline__ static Ghost ghost(int number, IntPoint corner,
                                                const VolumeLayout& layout) {
    const IntBox& walls = layout.walls;
    const auto moved = [&](int axis, int index, int length) {
      const int at = corner[axis];
      return index < 0 ? ::max(at, walls.begin[axis]) + index
                       : ::min(at + length, walls.end[axis]) + index - length;
    };
    const auto is_beyond = [&](int axis, int index) {
      return index < walls.begin[axis] || index >= walls.end[axis];
    };
    const IntPoint own = margin_site(number);
    const bool is_at_side = own.y >= 0 && own.y < Height;
    const IntPoint site = is_at_side ? IntPoint{moved(0, own.x, Width), corner.y + own.y, 0}
                                     : IntPoint{corner.x + own.x, moved(1, own.y, Height), 0};
    const bool is_ghost = is_beyond(1, site.y) ? !is_at_side : is_beyond(0, site.x);
    if (number >= margin_sites || !is_ghost) return {};

    const int face =
        ::max(layout.axes[0].constant_face(site.x), layout.axes[1].constant_face(site.y));
    const auto inside = [&](int axis, int length) {
      const int index = is_beyond(axis, site[axis]) ? layout.axes[axis](site[axis]) : site[axis];
      return ::min(::max(index - corner[axis], -Margin), length + Margin - 1);
    };
    const int from = face >= 0 ? ~face : index(inside(0, Width), inside(1, Height));
    return {index(site.x - corner.x, site.y - corner.y) << 16 | (from & 0xffff)};
  }
};

}  // namespace pskel::detail
