// Several steps of a 1D grid's interior, in registers. A warp loads a stretch of the line, takes
// its steps with neighbours that come by shuffle, and stores the middle, which is still right.
#pragma once

#include "pskel/engines/cuda/lanes.cuh"

namespace pskel::detail {

template <class Rule, class Tuning>
struct Line {
  using Mask = typename Rule::MaskType;
  static constexpr int lane_cells = Tuning::shape.lane_cells;
  static constexpr int group_cells = Tuning::shape.group_cells;
  static constexpr int margin = Tuning::shape.margin(Mask::radius);

  template <class Layer>
  struct Held {
    using T = typename Layer::Cell;
    Window<T, 1, lane_cells, Mask::radius> window;

    __device__ __forceinline__ void set(const LaneRow<T, lane_cells, group_cells>& row) {
      window.set(0, row);
      window.exchange(0);
    }

    __device__ __forceinline__ void load(const Pass& pass, const Columns& columns) {
      LaneRow<T, lane_cells, group_cells> row;
      row.load(&pass.input_at<Layer>({}), columns);
      set(row);
    }
  };

  template <class... Layers>
  struct AllHeld : Held<Layers>... {};

  // A source for Rule::update.
  template <class All>
  struct RegisterSource {
    const All& all;
    int column;
    Place place;

    template <class Layer, class T = typename Layer::Cell>
    __device__ __forceinline__ Surroundings<T> surroundings() const {
      const Held<Layer>& held = all;
      return Surroundings<T>::around(held.window.at(column, 0), {}, place);
    }
  };

  template <class GridLayer, class... FieldLayers>
  __device__ __forceinline__ static void advance(const Rule& rule, const Pass& pass,
                                                 const StripLayout& layout,
                                                 LayerList<GridLayer, FieldLayers...> /*layers*/) {
    const int number = warp_number();
    if (number >= layout.tiles.counts.x) return;
    const IntBox tile = layout.tiles[number];
    const int lane = threadIdx.x % warp_lanes;
    const Columns columns{tile.begin.x - margin + lane * lane_cells,
                          static_cast<int>(pass.domain.extent.x), tile.begin.x, tile.end.x,
                          layout.aligned};

    using All = AllHeld<GridLayer, FieldLayers...>;
    All all;
    Held<GridLayer>& grid = all;
    grid.load(pass, columns);
    (static_cast<Held<FieldLayers>&>(all).load(pass, columns), ...);

    LaneRow<typename Rule::Cell, lane_cells, group_cells> row;
    int done = 0;
#pragma unroll 1
    do {
#pragma unroll
      for (int stage = 0; stage < Rule::stages; ++stage) {
#pragma unroll
        for (int column = 0; column < lane_cells; ++column) {
          const Place place =
              inner_place<Mask>({columns.first + column, 0, 0}, pass, pass.start.step + done);
          row[column] = rule.update(RegisterSource<All>{all, column, place}, stage);
        }
        grid.set(row);
      }
    } while (++done * Rule::stages < pass.levels);
    row.store(&pass.output_at<typename Rule::Cell>({}), columns);
  }
};

}  // namespace pskel::detail
