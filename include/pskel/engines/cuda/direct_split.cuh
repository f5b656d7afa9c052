// One level of split rows, straight from global memory, with a thread for each cell. Where the
// output is the input, it stores only the words that the stage changes.
#pragma once

#include "pskel/engines/cuda/word_source.cuh"

namespace pskel::detail {

template <int Stage = 0, class Rule>
__device__ __forceinline__ void update_split_cell(const Rule& rule, const Pass& pass,
                                                  const VolumeLayout& layout, IntPoint cell) {
  if constexpr (Stage + 1 < Rule::stages) {
    if (pass.start.stage != Stage) return update_split_cell<Stage + 1>(rule, pass, layout, cell);
  }
  using Cell = typename Rule::Cell;
  const GlobalPlanes<Cell> input{pass.inputs[0], layout};
  const SplitCell<Cell> output = GlobalPlanes<Cell>{pass.output, layout}.at(cell);
  const bool is_copied = pass.output != pass.inputs[0] && pass.output != nullptr;
  if (!holds(layout.updated, cell)) {
    if (is_copied) output.store(input.at(cell).load());
    return;
  }

  constexpr Update promise = Rule::template update_at<Stage>;
  constexpr WordSet changed = promise.changed | promise.before;
  const Cell next = update_words<Stage>(rule, pass, layout, input, cell, cell, pass.start.step);
  if (pass.output != nullptr) output.template store<changed>(next);
  if (is_copied) output.template store<~changed>(input.at(cell).load());
}

template <class Rule, class Tuning>
struct DirectSplit {
  static constexpr VolumeShape shape = Tuning::shape;
  static constexpr int width = shape.width;
  static constexpr VolumeKernel facts{
      EngineKind::direct, 1, shape.width* shape.height, {shape.width, shape.height, 1}};

  __device__ __forceinline__ static void advance(const Rule& rule, const Pass& pass,
                                                 const VolumeLayout& layout) {
    const IntBox tile = layout.tiles[blockIdx.x];
    const int thread = threadIdx.x;
    const IntPoint cell = tile.begin + IntPoint{thread % width, thread / width, 0};
    if (holds(tile, cell)) update_split_cell(rule, pass, layout, cell);
  }
};

}  // namespace pskel::detail
