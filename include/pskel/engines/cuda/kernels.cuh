// Compiles a rule's kernels for the GPU.
#pragma once

#include <algorithm>
#include <type_traits>

#include "pskel/engines/cuda/columns.cuh"
#include "pskel/engines/cuda/direct.cuh"
#include "pskel/engines/cuda/direct_split.cuh"
#include "pskel/engines/cuda/entries.hpp"
#include "pskel/engines/cuda/folds.cuh"
#include "pskel/engines/cuda/lines.cuh"
#include "pskel/engines/cuda/planes.cuh"
#include "pskel/engines/cuda/probes.cuh"
#include "pskel/engines/cuda/sources.cuh"
#include "pskel/engines/cuda/stacks.cuh"
#include "pskel/engines/cuda/strips.cuh"
#include "pskel/engines/cuda/temporaries.cuh"
#include "pskel/engines/cuda/tiles.cuh"
#include "pskel/engines/cuda/tuning.hpp"
#include "pskel/engines/cuda/volume_tuning.hpp"

namespace pskel::detail {

template <class Rule, class Tuning>
__global__ void __launch_bounds__(Tuning::threads, 1)
    strip_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                 const __grid_constant__ StripLayout layout) {
  using Kernel = std::conditional_t<Rule::rank == 1, Line<Rule, Tuning>, Strip<Rule, Tuning>>;
  Kernel::advance(rule, pass, layout, typename Rule::Layers{});
}

template <class Rule, class Tuning>
__global__ void __launch_bounds__(Tuning::threads, 1)
    stack_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                 const __grid_constant__ StackLayout layout) {
  if (layout.aligned) {
    Stack<Rule, Tuning, true>::advance(rule, pass, layout);
  } else {
    Stack<Rule, Tuning, false>::advance(rule, pass, layout);
  }
}

template <class Rule, class Tuning>
using VolumeBlock =
    std::conditional_t<Tuning::shape.engine == EngineKind::direct, DirectSplit<Rule, Tuning>,
                       std::conditional_t<Tuning::shape.engine == EngineKind::columns,
                                          ColumnBlock<Rule, Tuning>, PlaneRings<Rule, Tuning>>>;

template <class Rule, class Block, int Threads, int Blocks>
__global__ void __launch_bounds__(Threads, Blocks)
    volume_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                  const __grid_constant__ VolumeLayout layout) {
  Block::advance(rule, pass, layout);
}

template <class Rule, class GridLayer, class... FieldLayers>
constexpr RuleSize size_of_rule(LayerList<GridLayer, FieldLayers...> /*layers*/) {
  RuleSize size{Rule::rank,
                sizeof(typename Rule::Cell),
                (0 + ... + words_of(sizeof(typename FieldLayers::Cell))),
                Rule::sums_entries,
                Rule::stages,
                Rule::has_ghost};
  if constexpr (Rule::has_static_mask) size.mask = footprint_of(typename Rule::MaskType{});
  if constexpr (Rule::has_static_mask && Rule::rank == 3 && !Rule::has_ghost &&
                !Rule::has_pipeline) {
    using Cell = typename Rule::Cell;
    size.is_split = may_split_on_gpu<Cell>;
    size.narrowest_bytes = narrowest_word<Cell>;
    size.may_take_volumes = size.is_split || (words_in<Cell>.count < 2 && sizeof(Cell) <= 8);
    size.reads = Rule::facts.reads;
    size.step_reach = Rule::facts.step_reach;
    size.shown_bytes = [&]<int... Stages>(std::integer_sequence<int, Stages...>) {
      return std::max({Board<Cell, 8, 1, 0>::bytes(shown_words<Rule, Stages>)...}) / 8;
    }(std::make_integer_sequence<int, Rule::stages>{});
  }
  return size;
}

template <class Rule, int Number>
struct StripTuning {
  static constexpr StripShape shape =
      strip_shape(size_of_rule<Rule>(typename Rule::Layers{}), Number);
  static constexpr int threads = shape.threads();
};

template <class Rule, class Tuning>
StripKernel compile_strips() {
  if constexpr (Tuning::shape.levels == 0) {
    return {};
  } else if constexpr (Rule::rank == 3) {
    return {reinterpret_cast<const void*>(&stack_kernel<Rule, Tuning>), Tuning::shape};
  } else {
    return {reinterpret_cast<const void*>(&strip_kernel<Rule, Tuning>), Tuning::shape};
  }
}

template <class Rule, int Number>
struct VolumeTuning {
  static constexpr VolumeShape shape =
      volume_shape(size_of_rule<Rule>(typename Rule::Layers{}), Number);
};

template <class Rule, class Tuning>
VolumeKernel compile_volume() {
  if constexpr (Tuning::shape.levels == 0) {
    return {};
  } else {
    using Block = VolumeBlock<Rule, Tuning>;
    VolumeKernel kernel = Block::facts;
    kernel.entry = reinterpret_cast<const void*>(
        &volume_kernel<Rule, Block, Block::facts.threads, Tuning::shape.blocks>);
    return kernel;
  }
}

template <class Rule, Use Purpose>
GpuKernels compile_gpu_kernels() {
  static_assert(sizeof(Rule) + sizeof(Pass) + sizeof(MendLayout) <= 32200,
                "pskel: the functor and six cells must fit a kernel's 32 KB of parameters: move "
                "large tables into Args");
  constexpr RuleSize size = size_of_rule<Rule>(typename Rule::Layers{});
  GpuKernels kernels;
  kernels.direct_segment = direct_segment(size);
  kernels.direct = reinterpret_cast<const void*>(
      &direct_kernel<Rule, direct_segment(size), direct_blocks(size)>);
  // The direct kernel alone checks a promise.
  if constexpr (Rule::has_pipeline && Rule::facts.updates == 0) {
    using Room = PipelineShape<Rule>;
    if constexpr (Room::bytes <= most_pipeline_bytes) {
      kernels.pipeline = {
          reinterpret_cast<const void*>(&pipeline_kernel<Rule, pipeline_blocks(size)>), Room::tile,
          Room::bytes};
    }
  }
  if constexpr (Purpose != Use::one_step) {
    kernels.tiles = reinterpret_cast<const void*>(&tile_kernel < Rule, tile_segment(size),
                                                  Purpose == Use::with_points >);
    kernels.strips = {compile_strips<Rule, StripTuning<Rule, 0>>(),
                      compile_strips<Rule, StripTuning<Rule, 1>>(),
                      compile_strips<Rule, StripTuning<Rule, 2>>()};
    kernels.volumes = {compile_volume<Rule, VolumeTuning<Rule, 0>>(),
                       compile_volume<Rule, VolumeTuning<Rule, 1>>(),
                       compile_volume<Rule, VolumeTuning<Rule, 2>>()};
    if constexpr (VolumeTuning<Rule, 0>::shape.levels > 0) {
      kernels.layout = reinterpret_cast<const void*>(&layout_kernel<typename Rule::Cell>);
    }
  }
  if constexpr (Purpose == Use::with_points) {
    kernels.probes = reinterpret_cast<const void*>(&probe_kernel<Rule>);
    kernels.gather = reinterpret_cast<const void*>(&gather_kernel<Rule>);
    kernels.inject = reinterpret_cast<const void*>(&inject_kernel<Rule>);
    kernels.mend = reinterpret_cast<const void*>(&mend_kernel<Rule>);
  }
  if constexpr (Purpose == Use::converging && Rule::stages == 1) {
    kernels.foresight = reinterpret_cast<const void*>(
        &foresight_kernel<Rule, direct_segment(size), direct_blocks(size)>);
  }
  return kernels;
}

}  // namespace pskel::detail
