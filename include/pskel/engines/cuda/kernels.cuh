// Compiles a rule's kernels for the GPU.
#pragma once

#include <type_traits>

#include "pskel/engines/cuda/direct.cuh"
#include "pskel/engines/cuda/entries.hpp"
#include "pskel/engines/cuda/folds.cuh"
#include "pskel/engines/cuda/lines.cuh"
#include "pskel/engines/cuda/probes.cuh"
#include "pskel/engines/cuda/stacks.cuh"
#include "pskel/engines/cuda/strips.cuh"
#include "pskel/engines/cuda/tiles.cuh"
#include "pskel/engines/cuda/tuning.hpp"

namespace pskel::detail {

template <class Rule, class Tuning>
__global__ void __launch_bounds__(Tuning::threads, 1)
    strip_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                 const __grid_constant__ StripLayout layout) {
  using Kernel = std::conditional_t<
      Rule::rank == 1, Line<Rule, Tuning>,
      std::conditional_t<Rule::rank == 2, Strip<Rule, Tuning>, Stack<Rule, Tuning>>>;
  Kernel::advance(rule, pass, layout, typename Rule::Layers{});
}

template <class Rule, class GridLayer, class... FieldLayers>
constexpr RuleSize size_of_rule(LayerList<GridLayer, FieldLayers...> /*layers*/) {
  RuleSize size{Rule::rank, sizeof(typename Rule::Cell),
                (0 + ... + words_of(sizeof(typename FieldLayers::Cell))), Rule::sums_entries,
                Rule::stages};
  if constexpr (Rule::has_static_mask) size.mask = footprint_of(typename Rule::MaskType{});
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
  } else {
    return {reinterpret_cast<const void*>(&strip_kernel<Rule, Tuning>), Tuning::shape};
  }
}

template <class Rule, Use Purpose>
GpuKernels compile_gpu_kernels() {
  static_assert(sizeof(Rule) + sizeof(Pass) + sizeof(TileLayout) <= 32000,
                "pskel: the functor and six cells must fit a kernel's 32 KB of parameters: move "
                "large tables into Args");
  constexpr RuleSize size = size_of_rule<Rule>(typename Rule::Layers{});
  GpuKernels kernels;
  kernels.direct_segment = direct_segment(size);
  kernels.direct = reinterpret_cast<const void*>(
      &direct_kernel<Rule, direct_segment(size), direct_blocks(size)>);
  if constexpr (Purpose != Use::one_step) {
    kernels.tiles = reinterpret_cast<const void*>(&tile_kernel<Rule, tile_segment(size)>);
    kernels.strips = {compile_strips<Rule, StripTuning<Rule, 0>>(),
                      compile_strips<Rule, StripTuning<Rule, 1>>()};
  }
  if constexpr (Purpose == Use::probing) {
    kernels.probes = reinterpret_cast<const void*>(&probe_kernel<Rule>);
    kernels.gather = reinterpret_cast<const void*>(&gather_kernel<Rule>);
  }
  if constexpr (Purpose == Use::converging && Rule::stages == 1) {
    kernels.foresight = reinterpret_cast<const void*>(
        &foresight_kernel<Rule, direct_segment(size), direct_blocks(size)>);
  }
  return kernels;
}

}  // namespace pskel::detail
