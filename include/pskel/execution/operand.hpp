// A grid as the skeletons take it: whole in this process, or shared among several.
#pragma once

#include <memory>

#include "pskel/containers/array.hpp"

namespace pskel::detail {

class Share;

struct Operand {
  std::shared_ptr<Grid> grid;  // The cells that this process holds.
  std::shared_ptr<Share> share = nullptr;
};

// Of the whole grid.
Shape shape_of(const Operand& operand);

// An Array or a DistributedArray.
template <class Grid>
concept AnyArray = requires(const Grid& grid) {
  typename Grid::value_type;
  Grid::rank;
  grid.step();
};

template <AnyArray Grid>
using CellOf = typename Grid::value_type;

template <AnyArray Grid>
Operand operand_of(const Grid& grid) {
  if constexpr (requires { grid.local(); }) {
    return Access::operand(grid);
  } else {
    return {Access::share(grid)};
  }
}

}  // namespace pskel::detail
