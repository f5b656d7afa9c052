// One step as people write it by hand, with none of pskel's engines. It is the baseline, and the
// answer that pskel's result is checked against.
#pragma once

#include <cstdint>
#include <pskel/runtime/config.hpp>

namespace bench {

enum class Wall { fixed, clamp, periodic, reflect, mirror, zero };

struct Extent {
  int width;
  int height = 1;
  int depth = 1;

  PSKEL_INLINE std::int64_t cells() const { return std::int64_t{width} * height * depth; }
  PSKEL_INLINE std::int64_t index(int x, int y, int z) const {
    return (std::int64_t{z} * height + y) * width + x;
  }
};

// The neighbours of a cell that is far from every face.
template <class T>
struct Inside {
  const T* centre;
  Extent extent;

  PSKEL_INLINE T operator()(int dx, int dy = 0, int dz = 0) const {
    return centre[extent.index(dx, dy, dz)];
  }
};

// Those of any cell, where the grid is wider than the mask.
template <class T>
struct NearWall {
  const T* cells;
  Extent extent;
  Wall wall;
  int x;
  int y;
  int z;

  PSKEL_INLINE int fold(int index, int length) const {
    const int past = index < 0 ? -index : index - length + 1;
    if (past <= 0) return index;
    if (wall == Wall::periodic) return index < 0 ? index + length : index - length;
    const int inward = wall == Wall::mirror ? past : wall == Wall::reflect ? past - 1 : 0;
    return index < 0 ? inward : length - 1 - inward;
  }

  PSKEL_INLINE T operator()(int dx, int dy = 0, int dz = 0) const {
    const int column = fold(x + dx, extent.width);
    const int row = fold(y + dy, extent.height);
    const int plane = fold(z + dz, extent.depth);
    const bool is_outside = column != x + dx || row != y + dy || plane != z + dz;
    return is_outside && wall == Wall::zero ? T{} : cells[extent.index(column, row, plane)];
  }
};

// A Model is a functor that also names its Cell, its mask, and whether it has a field of
// floats. It takes any type of neighbours.
template <class Model>
struct HandStep {
  using Cell = typename Model::Cell;
  static constexpr int rank = decltype(Model::mask)::rank;
  static constexpr int radius = decltype(Model::mask)::radius;

  Model model;
  Extent extent;
  Wall wall;
  const Cell* in;
  Cell* out;
  const float* field;

  PSKEL_INLINE bool is_inside(int x, int y, int z) const {
    return x >= radius && x < extent.width - radius &&
           (rank < 2 || (y >= radius && y < extent.height - radius)) &&
           (rank < 3 || (z >= radius && z < extent.depth - radius));
  }

  PSKEL_FN PSKEL_FLAT Cell inside(std::int64_t index) const {
    if constexpr (Model::has_field) {
      return model(Inside<Cell>{in + index, extent}, Inside<float>{field + index, extent});
    } else {
      return model(Inside<Cell>{in + index, extent});
    }
  }

  PSKEL_INLINE Cell anywhere(int x, int y, int z) const {
    if (is_inside(x, y, z)) return inside(extent.index(x, y, z));
    if (wall == Wall::fixed) return in[extent.index(x, y, z)];
    const NearWall<Cell> u{in, extent, wall, x, y, z};
    if constexpr (Model::has_field) {
      return model(u, NearWall<float>{field, extent, wall, x, y, z});
    } else {
      return model(u);
    }
  }
};

}  // namespace bench
