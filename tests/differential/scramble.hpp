// Functors that mix all that they can see into each cell, so that one wrong read shows.
#pragma once

#include <cstdint>
#include <type_traits>

#include "support/functors.hpp"

namespace test {

// A struct cell with no default constructor and no padding.
template <class Word, int Count>
struct Record {
  PSKEL_FN explicit Record(std::uint32_t hash) {
    for (int n = 0; n < Count; ++n) words[n] = static_cast<Word>(hash * (2 * n + 1) >> n);
  }

  Word words[Count];
};

// For a given `hash`, no two values give the same result.
PSKEL_FN inline std::uint32_t mix(std::uint32_t hash, std::uint32_t value) {
  return (hash ^ hash >> 15) * 0x2c1b3c6dU + value;
}

template <class Cell>
PSKEL_FN std::uint32_t mix_cell(std::uint32_t hash, const Cell& cell) {
  if constexpr (std::is_class_v<Cell>) {
    for (const auto word : cell.words) hash = hash * 31 + word;
    return mix(hash, 0);
  } else {
    const auto bits = static_cast<std::uint64_t>(cell);
    return mix(hash, static_cast<std::uint32_t>(bits + 3 * (bits >> 32)));
  }
}

template <auto... Members, class Cell>
PSKEL_FN std::uint32_t mix_members(std::uint32_t hash, const Cell& cell) {
  if constexpr (sizeof...(Members) == 0) hash = mix_cell(hash, cell);
  ((hash = mix_cell(hash, cell.*Members)), ...);
  return hash;
}

template <class Cell>
PSKEL_FN Cell cell_from(std::uint32_t hash) {
  if constexpr (sizeof(Cell) == 8 && !std::is_class_v<Cell>) {
    return hash * 0x9e3779b97f4a7c15U;
  } else {
    return static_cast<Cell>(hash ^ hash >> 16);
  }
}

// Mixes in every cell under the mask, or only these members of each.
template <class Mask, auto... Members, class T>
PSKEL_FN std::uint32_t mix_mask(std::uint32_t hash, pskel::Neighbours<T, Mask::rank> u) {
  constexpr pskel::detail::Fence fence =
      pskel::detail::Fence::of(pskel::detail::footprint_of(Mask{}));
  constexpr int left = fence.low.x, top = fence.low.y, front = fence.low.z;
  constexpr int right = fence.high.x, bottom = fence.high.y, back = fence.high.z;
  if constexpr (Mask::is_star) {
    for (int dx = left; dx <= right; ++dx) hash = mix_members<Members...>(hash, read_at(u, dx));
    for (int dy = top; dy <= bottom; ++dy) hash = mix_members<Members...>(hash, read_at(u, 0, dy));
    for (int dz = front; dz <= back; ++dz)
      hash = mix_members<Members...>(hash, read_at(u, 0, 0, dz));
  } else {
    for (int dz = front; dz <= back; ++dz) {
      for (int dy = top; dy <= bottom; ++dy) {
        for (int dx = left; dx <= right; ++dx)
          hash = mix_members<Members...>(hash, read_at(u, dx, dy, dz));
      }
    }
  }
  return hash;
}

// Reads the whole mask in the grid and in each field, the position, the step, and a table.
template <class Mask>
struct Scramble {
  pskel::Args<std::uint32_t> table;

  template <class Cell, class... Fields>
  PSKEL_FN Cell operator()(pskel::Neighbours<Cell, Mask::rank> u,
                           pskel::Neighbours<Fields, Mask::rank>... fields) const {
    const std::uint32_t sizes = u.width() + 11 * u.height() + 13 * u.depth();
    std::uint32_t hash = mix_cell(table(u.x()) + 7 * u.y() + 1009 * u.z() + sizes, u.step());
    hash = mix_mask<Mask>(hash, u);
    ((hash = mix_mask<Mask>(hash, fields)), ...);
    return cell_from<Cell>(hash);
  }
};

// The same, with walls that depend on all that they are told.
template <class Mask>
struct ScrambleWalls : Scramble<Mask> {
  template <class Cell>
  PSKEL_FN Cell ghost(Cell inside, pskel::Face face, pskel::Site site) const {
    const std::uint32_t place = site.x + 101 * site.y + 10007 * site.z;
    const std::uint32_t hash = mix_cell(mix(place, static_cast<std::uint32_t>(face)), site.step);
    return cell_from<Cell>(mix_cell(hash, inside));
  }
};

// Reads one offset of the box, which the centre's value chooses.
template <class Mask>
struct Wander {
  pskel::Args<std::uint32_t> table;

  PSKEL_FN std::uint32_t operator()(pskel::Neighbours<std::uint32_t, 2> u) const {
    constexpr std::uint32_t span = 2 * Mask::radius + 1;
    const int dx = static_cast<int>(u(0, 0) % span) - Mask::radius;
    const int dy = static_cast<int>(u(0, 0) / 256 % span) - Mask::radius;
    return mix(u(0, 0) + table(u.x()), u(dx, dy));
  }
};

}  // namespace test
