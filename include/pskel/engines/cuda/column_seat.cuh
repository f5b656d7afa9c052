// Where one thread of the column kernel works. None of this changes as it streams along z.
#pragma once

#include "pskel/engines/cuda/column_geometry.cuh"
#include "pskel/engines/cuda/word_source.cuh"

namespace pskel::detail {

// A cell that a thread loads from each plane.
struct Spot {
  IntPoint cell;
  int index;
  int turned;  // Where a leapfrog's `now` lies, in a plane that is updated.
};

// `Is` is the ColumnGeometry.
template <class Cell, class Is>
struct ColumnSeat {
  using Boards = typename Is::Boards;
  static constexpr int rows = Is::rows;

  IntBox tile;
  IntPoint corner;  // Of the boards in the grid, at the first plane to load.
  IntPoint own;     // The thread's first row, on a board.
  Spot spots[rows];
  unsigned flags = 0;  // A bit for each row that is updated; and then one for each that is stored.
  bool has_walls = false;  // Whether a board needs ghost cells.
  int turn;  // How many bytes from its own place a leapfrog's `now` lies, in an updated cell.

  // Its share of the first board's margin, with an index below 0 for none; and of the ghost cells.
  int margin_at[Is::margin_turns];
  Spot margin_spots[Is::margin_turns];
  typename Boards::Ghost ghosts[Is::margin_turns];

  __device__ __forceinline__ ColumnSeat(const Domain& domain, const VolumeLayout& layout)
      : tile(layout.tiles[blockIdx.x]),
        turn(layout.has_turned ? Is::now_to_before * layout.axes[0].length : 0) {
    // A last tile may be thinner than a mirror's reach, and then starts earlier.
    const auto start = [&](int axis, int room) {
      return Is::levels == 1 ? tile.begin[axis]
                             : ::min(tile.begin[axis], layout.axes[axis].length - 1 - room);
    };
    corner = {start(0, Is::margin) - Is::template lost<Is::levels, 0>,
              start(1, Is::margin) - Is::template lost<Is::levels, 2>,
              start(2, Is::lag) - Is::template reach<Is::levels, 4>};
    own = {static_cast<int>(threadIdx.x % Is::width),
           static_cast<int>(threadIdx.x / Is::width) * rows, 0};
    const IntBox board = IntBox{{}, {Is::width - 1, Is::height - 1, 0}}
                             .grown({Is::margin, Is::margin, 0})
                             .moved(corner.with(2, 0));
    has_walls =
        Is::margin > 0 && !(holds(layout.walls, board.begin) && holds(layout.walls, board.end));

    const IntBox updated = layout.updated.with(2, 0, 1);
    const auto spot_of = [&](IntPoint site) -> Spot {
      const IntPoint cell{domain.map(0, corner.x + site.x), domain.map(1, corner.y + site.y), 0};
      const int index = GlobalPlanes<Cell>{nullptr, layout}.index_in_plane(cell);
      return {cell, index, index + (holds(updated, cell) ? turn : 0) / narrowest_word<Cell>};
    };
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const IntPoint site = corner + own + IntPoint{0, row, 0};
      spots[row] = spot_of(own + IntPoint{0, row, 0});
      flags |= (holds(updated, site.with(2, 0)) ? 1U : 0) << row;
      flags |= (holds(tile, site.with(2, tile.begin.z)) ? 1U : 0) << (rows + row);
    }

    const IntBox read{
        {-Is::template reach<1, 0>, -Is::template reach<1, 2>, 0},
        {Is::width + Is::template reach<1, 1>, Is::height + Is::template reach<1, 3>, 1}};
#pragma unroll
    for (int n = 0; n < Is::margin_turns; ++n) {
      const int number = n * Is::threads + threadIdx.x;
      const IntPoint site = Boards::margin_site(number);
      margin_at[n] =
          number < Boards::margin_sites && holds(read, site) ? Boards::index(site.x, site.y) : -1;
      margin_spots[n] = spot_of(site);
      ghosts[n] = Boards::ghost(number, corner, layout);
    }
  }

  __device__ __forceinline__ int index(int row) const { return Boards::index(own.x, own.y + row); }

  // Whether all that a row has read up to this level, for plane z, was right.
  template <int Level>
  __device__ __forceinline__ bool is_right(int row, int z) const {
    return z >= corner.z + Is::template reach<Level + 1, 4> &&
           IntBox{{Is::template lost<Level + 1, 0>, Is::template lost<Level + 1, 2>, 0},
                  {Is::width - Is::template lost<Level + 1, 1>,
                   Is::height - Is::template lost<Level + 1, 3>, 1}}
               .contains(own + IntPoint{0, row, 0});
  }
};

}  // namespace pskel::detail
