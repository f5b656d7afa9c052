// Parts of a grid, each stored by itself with a halo. Slabs, hybrid runs and MPI all use them.
//
// A stored box is unrolled: along a periodic axis it may go on past either end of the grid.
#pragma once

#include <vector>

#include "pskel/engines/pass.hpp"

namespace pskel::detail {

// The slowest axis that has more than one cell. Slabs are cut across it, and so are contiguous.
int slab_axis(const Domain& domain);

// `owned`, with all that so many steps reach from it along the axes where it is cut.
Box with_halo(const Domain& whole, const Box& owned, std::int64_t steps);

Domain part_of(const Domain& whole, const Box& stored);

// Cells of a stored box, which stand for those that lie `shift` before them in the grid.
struct Piece {
  Box cells;
  Point shift;
};

// The pieces of `stored` that stand for cells of `source`, always in the same order.
std::vector<Piece> pieces_of(const Domain& whole, const Box& stored, const Box& source);

// Copies a piece to its place in `to`. Where either side is the GPU's, the copy is only queued.
void copy_piece(const Patch& to, const Patch& from, const Piece& piece, Transfers& transfers);

}  // namespace pskel::detail
