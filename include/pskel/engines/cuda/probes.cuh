// Records the probes' cells. The fused kernels never write the steps within a pass, so a block for
// each probe works those out again, on a tile of one cell. The fast kernels then need no change.
#pragma once

#include "pskel/engines/cuda/tiles.cuh"

namespace pskel::detail {

// Every step of a pass but the last.
template <class Rule>
__global__ void __launch_bounds__(probe_threads)
    probe_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                 const __grid_constant__ TileLayout layout) {
  const Recording& recording = pass.recording;
  const Point point = recording.points[blockIdx.x] - recording.corner;
  if (!pass.target.contains(point)) return;
  const IntPoint cell = in_ints(point);

  Tile<Rule, true> tile{rule, pass, layout};
  const IntBox box = flat<Rule::rank>({cell, cell + IntPoint{1, 1, 1}});
  tile.template load<Rule::rank == 3>(box, typename Rule::Layers{});
  for (int level = 1; level <= pass.levels - Rule::stages; ++level) {
    tile.template advance<1>(box, level);
    if (threadIdx.x == 0 && level % Rule::stages == 0) {
      const Index step = pass.start.step + level / Rule::stages - 1;
      recording.values.at<typename Rule::Cell>({blockIdx.x, step, 0}) =
          tile.current()[tile.offset(cell)];
    }
  }
}

// The last step is taken from the output, so that a trace ends with the grid's very bits.
template <class Rule>
__global__ void __launch_bounds__(probe_threads) gather_kernel(const __grid_constant__ Pass pass) {
  using Cell = typename Rule::Cell;
  const Recording& recording = pass.recording;
  const Index probe = Index{blockIdx.x} * probe_threads + threadIdx.x;
  if (probe >= recording.count) return;
  const Point point = recording.points[probe] - recording.corner;
  if (!pass.target.contains(point)) return;
  const Index step = pass.start.step + (pass.levels - 1) / Rule::stages;
  recording.values.at<Cell>({probe, step, 0}) = cell_of<Cell>(pass, pass.output, point);
}

}  // namespace pskel::detail
