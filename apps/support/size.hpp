// A grid's extents, where its rank is known only when the program runs.
#pragma once

#include <pskel/containers/array.hpp>

namespace app {

// The axes past the rank have extent 1.
struct Size {
  int width = 1;
  int height = 1;
  int depth = 1;
  int rank = 2;
};

struct Place {
  int x = 0;
  int y = 0;
  int z = 0;
};

template <class T, int Rank>
Size size_of(const pskel::Array<T, Rank>& grid) {
  return {grid.width(), grid.height(), grid.depth(), Rank};
}

template <class T, int Rank>
pskel::Array<T, Rank> make_grid(Size size) {
  if constexpr (Rank == 1) {
    return pskel::Array<T, 1>(size.width);
  } else if constexpr (Rank == 2) {
    return pskel::Array<T, 2>(size.width, size.height);
  } else {
    return pskel::Array<T, 3>(size.width, size.height, size.depth);
  }
}

// A new grid of what `convert` makes of each cell. It runs on the host, so it may be any lambda.
template <class Result, class T, int Rank, class Convert>
pskel::Array<Result, Rank> map_cells(const pskel::Array<T, Rank>& grid, Convert convert) {
  pskel::Array<Result, Rank> results = make_grid<Result, Rank>(size_of(grid));
  Result* result = results.data();
  for (const T& cell : grid) *result++ = convert(cell);
  return results;
}

}  // namespace app
