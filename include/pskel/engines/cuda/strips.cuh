// Several steps of a 2D grid's interior, in registers.
//
// A warp streams down a strip of columns. Each row that it loads passes through `Depth` levels,
// one for each step; a level keeps the few rows that the mask spans, and hands its result to the
// next. Sideways neighbours come by shuffle, so there is no shared memory and no barrier. There is
// no boundary either: the tile kernel takes the rim.
#pragma once

#include "pskel/engines/cuda/lanes.cuh"
#include "pskel/engines/rule.hpp"

namespace pskel::detail {

template <class Rule, int Depth, int LaneCells, int GroupCells, int RowsAhead>
struct Strip {
  using Cell = typename Rule::Cell;
  static constexpr int radius = Rule::radius;
  static constexpr int span = 2 * radius + 1;
  static constexpr int groups = LaneCells / GroupCells;
  static constexpr int margin = StripShape{Depth, LaneCells, GroupCells, RowsAhead}.margin(radius);

  // The part of the grid that one lane works on.
  struct Piece {
    int x;  // The lane's first column.
    int top;
    int bottom;
    int width;
    int height;
    bool aligned;
  };

  // Reads one layer's rows in order, a little ahead of their use.
  template <class Layer>
  struct Reader {
    using T = typename Layer::Cell;
    Group<T, GroupCells> ahead[RowsAhead][groups];

    // Beyond the grid it loads the last real cells, whose results are dropped.
    __device__ __forceinline__ void load(int slot, const Pass& pass, const Piece& piece, int y) {
      const T* const row = static_cast<const T*>(pass.inputs[Layer::number]) +
                           Index{min(y, piece.height - 1)} * piece.width;
      const int last_group = (piece.width / GroupCells - 1) * GroupCells;
#pragma unroll
      for (int group = 0; group < groups; ++group) {
        ahead[slot][group].load(row + min(piece.x + group * GroupCells, last_group), piece.aligned);
      }
    }

    __device__ __forceinline__ const T& start(const Pass& pass, const Piece& piece, int y) {
#pragma unroll
      for (int slot = 0; slot < RowsAhead; ++slot) load(slot, pass, piece, y + slot);
      return ahead[0][0].cells[0];
    }

    __device__ __forceinline__ Slots<T, LaneCells> take(const Pass& pass, const Piece& piece,
                                                        int y) {
      Slots<T, LaneCells> row;
#pragma unroll
      for (int n = 0; n < LaneCells; ++n) row[n] = ahead[0][n / GroupCells].cells[n % GroupCells];
#pragma unroll
      for (int n = 0; n < (RowsAhead - 1) * groups; ++n) {
        ahead[n / groups][n % groups] = ahead[n / groups + 1][n % groups];
      }
      load(RowsAhead - 1, pass, piece, y + RowsAhead);
      return row;
    }
  };

  // A field does not change, so one tall window serves every level.
  template <class Layer>
  struct Field {
    static constexpr int height = (Depth + 1) * radius + 1;
    Reader<Layer> reader;
    Window<typename Layer::Cell, height, LaneCells, radius> window;

    __device__ __forceinline__ void start(const Pass& pass, const Piece& piece, int y) {
      window.fill(reader.start(pass, piece, y));
    }

    __device__ __forceinline__ void advance(const Pass& pass, const Piece& piece, int y) {
      window.push(reader.take(pass, piece, y));
      window.exchange(height - 1);
    }
  };

  template <class... Layers>
  struct Fields : Field<Layers>... {};

  using Level = Window<Cell, span, LaneCells, radius>;

  // A source for Rule::update.
  template <class AllFields>
  struct RegisterSource {
    const Level& rows;
    const AllFields& fields;
    int level;
    int column;
    Place place;

    template <class Layer>
    __device__ __forceinline__ Neighbours<typename Layer::Cell, 2> neighbours() const {
      if constexpr (Layer::number == 0) {
        return {rows.at(column, radius), {Level::pitch, 0}, place};
      } else {
        const Field<Layer>& field = fields;
        return {field.window.at(column, (Depth - level) * radius), {Level::pitch, 0}, place};
      }
    }
  };

  __device__ __forceinline__ static Piece piece_of_lane(const Pass& pass,
                                                        const StripLayout& layout) {
    // Through a shuffle, the compiler learns that the whole warp has one number.
    const int number = __shfl_sync(~0U, blockIdx.x * strip_warps + threadIdx.y, 0);
    const int strip_left = number % layout.strips * (warp_lanes * LaneCells - 2 * margin);
    const int top = layout.cells.top + number / layout.strips * layout.piece_rows;
    return {layout.cells.left + strip_left - margin + static_cast<int>(threadIdx.x) * LaneCells,
            top,
            min(top + layout.piece_rows, layout.cells.bottom),
            static_cast<int>(pass.domain.extent.x),
            static_cast<int>(pass.domain.extent.y),
            layout.aligned};
  }

  // A dropped result may lie anywhere, but the functor is only ever told of inner cells.
  __device__ __forceinline__ static Place place_at(int x, int y, const Piece& piece,
                                                   std::int64_t step) {
    return {min(max(x, radius), piece.width - 1 - radius),
            min(max(y, radius), piece.height - 1 - radius),
            0,
            piece.width,
            piece.height,
            1,
            step};
  }

  __device__ __forceinline__ static void store(const Slots<Cell, LaneCells>& row, int y,
                                               const Pass& pass, const StripLayout& layout,
                                               const Piece& piece) {
    Cell* const cells = static_cast<Cell*>(pass.output) + Index{y} * piece.width + piece.x;
#pragma unroll
    for (int first = 0; first < LaneCells; first += GroupCells) {
      const int column = threadIdx.x * LaneCells + first;
      const bool is_right = column >= margin && column < warp_lanes * LaneCells - margin;
      Group<Cell, GroupCells> group;
#pragma unroll
      for (int n = 0; n < GroupCells; ++n) group.cells[n] = row[first + n];
      if (is_right && piece.x + first < layout.cells.right && y >= piece.top && y < piece.bottom) {
        group.store(cells + first, piece.aligned);
      }
    }
  }

  template <class GridLayer, class... FieldLayers>
  __device__ __forceinline__ static void stream(const Rule& rule, const Pass& pass,
                                                const StripLayout& layout,
                                                LayerList<GridLayer, FieldLayers...>) {
    const Piece piece = piece_of_lane(pass, layout);
    if (piece.top >= piece.bottom) return;

    // Start loading, as far above the piece as all the steps together reach.
    const int first_row = piece.top - Depth * radius;
    Reader<GridLayer> reader;
    Level levels[Depth];
    Fields<FieldLayers...> fields;
    const Cell any_cell = reader.start(pass, piece, first_row);
#pragma unroll
    for (Level& rows : levels) rows.fill(any_cell);
    (static_cast<Field<FieldLayers>&>(fields).start(pass, piece, first_row), ...);

    for (int base = first_row; base < piece.bottom + Depth * radius; base += span) {
#pragma unroll
      for (int phase = 0; phase < span; ++phase) {
        // Take in one row.
        const int front = base + phase;
        Slots<Cell, LaneCells> row = reader.take(pass, piece, front);
        (static_cast<Field<FieldLayers>&>(fields).advance(pass, piece, front), ...);

        // Each level makes the row `radius` above the one that it was given.
#pragma unroll
        for (int level = 0; level < Depth; ++level) {
          Level& rows = levels[level];
          rows.push(row);
          rows.exchange(Rule::is_star ? radius : span - 1);  // A star looks sideways only once.
#pragma unroll
          for (int column = 0; column < LaneCells; ++column) {
            const Place place =
                place_at(piece.x + column, front - (level + 1) * radius, piece, pass.step + level);
            row[column] = rule.update(
                RegisterSource<Fields<FieldLayers...>>{rows, fields, level, column, place});
          }
        }
        store(row, front - Depth * radius, pass, layout, piece);
      }
    }
  }
};

template <class Rule, int Depth, int LaneCells, int GroupCells, int RowsAhead>
__global__ void __launch_bounds__(warp_lanes * strip_warps)
    strip_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                 const __grid_constant__ StripLayout layout) {
  Strip<Rule, Depth, LaneCells, GroupCells, RowsAhead>::stream(rule, pass, layout,
                                                               typename Rule::Layers{});
}

}  // namespace pskel::detail
