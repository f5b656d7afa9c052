// Temporal blocking of a 3D grid for a mask that leaves a cell's plane only along z, as a star
// does.
//
// A block streams along z. At every level each thread keeps a few *columns* in registers: a cell,
// with those above and below it. Only the plane that is being updated goes through shared memory.
// So a word that a stage merely passes on costs no load, and one barrier serves all the levels.
#pragma once

#include "pskel/engines/cuda/column_seat.cuh"

namespace pskel::detail {

template <class Rule, class Tuning, class Layers = typename Rule::Layers>
class ColumnBlock;

template <class Rule, class Tuning, class GridLayer, class... FieldLayers>
class ColumnBlock<Rule, Tuning, LayerList<GridLayer, FieldLayers...>>
    : ColumnGeometry<Rule, Tuning> {
  using Is = ColumnGeometry<Rule, Tuning>;
  using Cell = typename Rule::Cell;
  using Column = Slots<Cell, Is::span>;
  using Is::levels, Is::rows, Is::lag, Is::span, Is::margin_turns;
  using typename Is::Boards;

 public:
  using Is::facts;

  __device__ __forceinline__ static void advance(const Rule& rule, const Pass& pass,
                                                 const VolumeLayout& layout) {
    ColumnBlock block(rule, pass, layout);
#pragma unroll 1
    for (int front = block.seat_.corner.z; front < block.seat_.tile.end.z + levels * lag; ++front) {
      block.take_plane(front);
    }
  }

 private:
  // A field's column for each row, which ends with the cell that was last sent for. Most functors
  // read a field only at the centre, so under a wide mask the column starts there.
  static constexpr int field_lead = lag == 1 && !Is::is_flat ? 1 : 0;
  static constexpr int field_span = 2 + 2 * field_lead + (levels - 1) * lag;
  template <class Layer>
  struct FieldColumn {
    Slots<typename Layer::Cell, field_span> cells;
  };
  struct FieldColumnsOfRow : FieldColumn<FieldLayers>... {};

  __device__ __forceinline__ ColumnBlock(const Rule& rule, const Pass& pass,
                                         const VolumeLayout& layout)
      : rule_(rule), pass_(pass), layout_(layout), seat_(pass.domain, layout) {
    // Until the columns have filled, results are dropped. The functor must still see real cells.
#pragma unroll
    for (int& plane : planes_) plane = layout.axes[2](seat_.corner.z);
    fetch(seat_.corner.z);
#pragma unroll
    for (int n = 0; n < levels * rows * span; ++n) {
      columns_[n / span / rows][n / span % rows][n % span] = ahead_[0];
    }
    (fill_field<FieldLayers>(), ...);
    if constexpr (levels > 1) {
#pragma unroll 1
      for (int n = threadIdx.x; n < 2 * Boards::area; n += Is::threads) {
        parity_ = n / Boards::area;
        for_each_level([&]<int Level> { put<Level>(n % Boards::area, ahead_[0]); });
      }
      __syncthreads();
    }
  }

  // `front` is the plane that comes in. One plane goes out, which lies levels * lag behind it.
  __device__ __forceinline__ void take_plane(int front) {
    // Each flag would otherwise take a register of its own, and then others would spill.
    keep_in_register(seat_.flags);

    // Show the planes that the levels are about to update.
    parity_ = front & 1;
    for_each_level([&]<int Level> {
#pragma unroll
      for (int row = 0; row < rows; ++row)
        put<Level>(seat_.index(row), columns_[Level][row][lag + 1]);
    });
#pragma unroll
    for (int n = 0; n < margin_turns; ++n) {
      if (seat_.margin_at[n] >= 0) put<0>(seat_.margin_at[n], margin_ahead_[n]);
    }

    // Take in one plane, and send for the next.
    Slots<Cell, rows> cells = ahead_;
    fetch(front + 1);
    __syncthreads();
    if (__builtin_expect(seat_.has_walls, false)) {
      for_each_level([&]<int Level> { fill_ghosts<Level>(); });
      __syncthreads();
    }

    for_each_level([&]<int Level> { take_level<Level>(front - (Level + 1) * lag, cells); });
    if (const int z = front - levels * lag; z >= seat_.tile.begin.z) store(z, cells);
  }

  // Pushes `cells` onto a level's columns, and leaves that level's results for plane z in them.
  template <int Level>
  __device__ __forceinline__ void take_level(int z, Slots<Cell, rows>& cells) {
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      Column& column = columns_[Level][row];
#pragma unroll
      for (int n = 0; n < span; ++n) column[n] = n + 1 < span ? column[n + 1] : cells[row];
      if constexpr (Level == 0) {
        copy_words(column[lag], cells[row], ~shown_words<Rule, 0>);  // See `fetch`.
        // These cells were loaded through the boundary, and lack only the constants.
        if (const int face = layout_.axes[2].constant_face(z + lag);
            !Is::is_flat && __builtin_expect((ghost_planes_ & 2) != 0, false) && face >= 0) {
          column[span - 1] = rule_.constants[face];
        }
      }
      cells[row] = column[lag];
    }

    constexpr int behind = 1 + (Level + 1) * lag;  // How far z is behind the plane last sent for.
    const bool is_updated = (updated_planes_ >> behind & 1) != 0;
    if (levels == 1 && z < seat_.tile.begin.z) return;

    Column seen[rows];
#pragma unroll
    for (int row = 0; row < rows; ++row) seen[row] = columns_[Level][row];
    constexpr unsigned spanned = ((1U << span) - 1) << (behind - lag);
    if constexpr (Level > 0 && !Is::is_flat) {
      if (__builtin_expect((ghost_planes_ & spanned) != 0, false)) apply_walls<Level>(z, seen);
    }

#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const bool counts = ((is_updated ? seat_.flags : 0) >> row & 1) != 0;
      // Other results are dropped, but a table's index must be checked only where it counts.
      if (Rule::may_hold_tables && !(counts && seat_.template is_right<Level>(row, z))) continue;
      cells[row] = either(counts, update<Level>(seen[row], row, planes_[behind]), cells[row]);
    }
  }

  template <int Level>
  __device__ __forceinline__ Cell update(const Column& column, int row, int z) {
    const IntPoint cell = seat_.spots[row].cell.with(2, z);
    // A reader that pointed into the block would keep all of it in memory for too long: see
    // VolumeReader.
    [[maybe_unused]] const FieldColumnsOfRow fields = fields_[row];
    const auto complete = [&](auto& source) {
      VolumeReader<Cell>& grid = source.template reader<GridLayer>();
      grid.keep_in_registers(&column[lag], shown_words<Rule, Level>);
      grid.board = board<Level>();
      grid.index = seat_.index(row);
      grid.pitch = Boards::pitch;
      grid.area = Boards::area;
      [[maybe_unused]] constexpr int centre = field_span - 2 - field_lead - Level * lag;
      (source.template reader<FieldLayers>().keep_in_registers(
           &static_cast<const FieldColumn<FieldLayers>&>(fields).cells[centre],
           field_lead > 0 ? ~WordSet{0} : 0),
       ...);
    };
    return update_in_volume<Level % Rule::stages, true>(rule_, pass_, layout_, input(), cell, cell,
                                                        pass_.start.step + Level / Rule::stages,
                                                        typename Rule::Layers{}, complete);
  }

  // Gives the boundary's values to the cells of the columns that lie beyond a wall.
  template <int Level>
  __device__ __forceinline__ void apply_walls(int z, Column (&seen)[rows]) const {
#pragma unroll
    for (int n = 0; n < span; ++n) {
      if (n == lag) continue;
      const int face = n < lag ? 4 : 5;
      const bool is_constant = layout_.axes[2].constant_face(z + n - lag) == face;
      const int image = holds(layout_.walls, 2, z + n - lag)
                            ? n
                            : layout_.axes[2](z + n - lag, n - lag) - z + lag;
#pragma unroll
      for (int row = 0; row < rows; ++row) {
#pragma unroll
        for (int from = 0; from < span; ++from) {
          seen[row][n] = either(from == image, columns_[Level][row][from], seen[row][n]);
        }
        seen[row][n] = either(is_constant, rule_.constants[face], seen[row][n]);
      }
    }
  }

  // The first level's board was loaded through the boundary, and lacks only the constants.
  template <int Level>
  __device__ __forceinline__ void fill_ghosts() {
#pragma unroll
    for (const auto ghost : seat_.ghosts) {
      const int at = ghost.at();
      const int from = ghost.from();
      if (at < 0 || (Level == 0 && from >= 0)) continue;
      Cell value = rule_.constants[from < 0 ? ~from : 0];
      if (from >= 0) Boards::get(board<Level>(), shown_words<Rule, Level>, from, value);
      put<Level>(at, value);
    }
  }

  // The words that the first level reads only at the centre come from the plane that it updates
  // next, and so take no registers in the meantime. So does the margin.
  //
  // All the loads go out here. A warp can wait only for whole groups of loads, so one that was sent
  // elsewhere made it wait for these too: sound then ran at 0.86 of hand-written code, and
  // not 1.13.
  __device__ __forceinline__ void fetch(int front) {
#pragma unroll
    for (int n = plane_count - 1; n > 0; --n) planes_[n] = planes_[n - 1];
    planes_[0] = layout_.axes[2](front);
    updated_planes_ = 2 * updated_planes_ +
                      (holds(layout_.updated, 2, Is::before != 0 ? planes_[0] : front) ? 1 : 0);
    ghost_planes_ = 2 * ghost_planes_ + (holds(layout_.walls, 2, front) ? 0 : 1);
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      ahead_[row] = load(seat_.spots[row], 0);
      copy_words(ahead_[row], load(seat_.spots[row], lag), ~shown_words<Rule, 0>);
    }
#pragma unroll
    for (int n = 0; n < margin_turns; ++n) {
      if (seat_.margin_at[n] >= 0) margin_ahead_[n] = load(seat_.margin_spots[n], lag);
    }
    (fetch_field<FieldLayers>(), ...);
  }

  // From the plane that lies so far behind the one last sent for.
  __device__ __forceinline__ Cell load(const Spot& spot, int behind) const {
    const IntPoint cell = spot.cell.with(2, planes_[behind]);
    Cell value = input().at(cell, spot.index).load();
    if constexpr (Is::before != 0) {
      const bool is_updated = (updated_planes_ >> behind & 1) != 0;
      copy_words(value, input().at(cell, is_updated ? spot.turned : spot.index).load(),
                 Is::changed);
      copy_words(value, input(-seat_.turn).at(cell, spot.index).load(), Is::before);
    }
    return value;
  }

  __device__ __forceinline__ void store(int z, const Slots<Cell, rows>& cells) const {
    const auto place = [&](int row, int bytes) {
      return GlobalPlanes<Cell>{static_cast<std::byte*>(pass_.output) + bytes, layout_}.at(
          seat_.spots[row].cell.with(2, z), seat_.spots[row].index);
    };
    if (!Is::may_be_in_place || pass_.output != pass_.inputs[0]) {
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        if ((seat_.flags >> (rows + row) & 1) != 0) place(row, 0).store(cells[row]);
      }
    } else {
      const int way = Is::now_to_before * layout_.axes[0].length - seat_.turn;
      const unsigned changed = holds(layout_.updated, 2, z) ? seat_.flags >> rows & seat_.flags : 0;
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        if ((changed >> row & 1) != 0) place(row, way).template store<Is::changed>(cells[row]);
      }
    }
  }

  template <class Layer>
  __device__ __forceinline__ auto& field(int row) {
    return static_cast<FieldColumn<Layer>&>(fields_[row]).cells;
  }

  template <class Layer>
  __device__ __forceinline__ void fetch_field() {
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      auto& column = field<Layer>(row);
#pragma unroll
      for (int n = 0; n + 1 < field_span; ++n) column[n] = column[n + 1];
      column[field_span - 1] =
          field_at<Layer>(pass_, layout_, seat_.spots[row].cell.with(2, planes_[lag - field_lead]));
    }
  }

  template <class Layer>
  __device__ __forceinline__ void fill_field() {
#pragma unroll
    for (int n = 0; n < rows * field_span; ++n) {
      auto& column = field<Layer>(n / field_span);
      column[n % field_span] = column[field_span - 1];
    }
  }

  template <int Level = 0, class Visit>
  __device__ __forceinline__ static void for_each_level(const Visit& visit) {
    visit.template operator()<Level>();
    if constexpr (Level + 1 < levels) for_each_level<Level + 1>(visit);
  }

  template <int Level>
  __device__ __forceinline__ std::byte* board() const {
    extern __shared__ __align__(allocation_alignment) unsigned char shared[];
    return reinterpret_cast<std::byte*>(shared) + parity_ * Is::template board_start<levels> +
           Is::template board_start<Level>;
  }

  template <int Level>
  __device__ __forceinline__ void put(int at, const Cell& cell) const {
    Boards::put(board<Level>(), shown_words<Rule, Level>, at, cell);
  }

  __device__ __forceinline__ GlobalPlanes<Cell> input(int bytes_further = 0) const {
    return {static_cast<const std::byte*>(pass_.inputs[0]) + bytes_further, layout_};
  }

  const Rule& rule_;
  const Pass& pass_;
  const VolumeLayout& layout_;
  ColumnSeat<Cell, Is> seat_;

  // From the plane that was last sent for, backwards: where each lies in the grid, and a bit for
  // each that is updated, or beyond a wall.
  static constexpr int plane_count = levels * lag + 2;
  static_assert(plane_count + lag <= 32);
  int planes_[plane_count];
  unsigned updated_planes_ = 0;
  unsigned ghost_planes_ = 0;

  int parity_ = 0;  // Which set of boards is in use.
  Column columns_[levels][rows];
  Slots<Cell, rows> ahead_;
  Slots<Cell, margin_turns> margin_ahead_;
  FieldColumnsOfRow fields_[rows];
};

}  // namespace pskel::detail
