// The kernels that one rule compiles to, behind plain pointers for the library to call.
#pragma once

#include <array>
#include <memory>

#include "pskel/engines/cuda/tuning.hpp"
#include "pskel/engines/openmp/halo.hpp"
#include "pskel/engines/openmp/sweep.hpp"
#include "pskel/engines/sequential.hpp"

#ifdef __CUDACC__
#include "pskel/engines/cuda/direct.cuh"
#include "pskel/engines/cuda/strips.cuh"
#include "pskel/engines/cuda/tiles.cuh"
#endif

namespace pskel::detail {

struct StripKernel {
  const void* entry = nullptr;
  StripShape shape{};
};

// A kernel that was not compiled is null: the fused ones for `apply`, and all the GPU's where the
// host compiler built the Stencil.
struct Kernels {
  void (*step_cells)(const void* rule, const Pass& pass, const Box& box) = nullptr;
  SweepKernel (*sweep_for)(int vector_bits) = nullptr;
  void (*fill_halo)(const void* rule, const Domain& domain, const Patch& patch, const Box& readers,
                    std::int64_t step) = nullptr;

  std::shared_ptr<void> (*copy_rule)(const void* rule) = nullptr;
  const void* direct = nullptr;
  int direct_run = 0;
  const void* tiles = nullptr;
  std::array<StripKernel, 2> strips;  // The deeper first.

  std::size_t result_bytes = 0;
  bool checks_indices = false;
  bool is_wrapped_lambda = false;
};


#ifdef __CUDACC__
template <class Rule>
std::shared_ptr<void> copy_rule(const void* rule) {
  return std::make_shared<Rule>(*static_cast<const Rule*>(rule));
}

template <class Rule, class GridLayer, class... FieldLayers>
constexpr RuleSize size_of_rule(LayerList<GridLayer, FieldLayers...>) {
  return {Rule::radius, Rule::is_star, sizeof(typename Rule::Cell),
          (0 + ... + words_of(sizeof(typename FieldLayers::Cell)))};
}

template <class Rule, int Depth, int LaneCells, int GroupCells, int RowsAhead>
StripKernel compile_strips() {
  if constexpr (Depth == 0) {
    return {};
  } else {
    return {reinterpret_cast<const void*>(
                &strip_kernel<Rule, Depth, LaneCells, GroupCells, RowsAhead>),
            {Depth, LaneCells, GroupCells, RowsAhead}};
  }
}

template <class Rule, bool Fused>
void add_gpu_kernels(Kernels& kernels) {
  static_assert(sizeof(Rule) + sizeof(Pass) + sizeof(TileLayout) <= 32000,
                "pskel: the functor and six cells must fit a kernel's 32 KB of parameters: move "
                "large tables into Args");
  constexpr RuleSize size = size_of_rule<Rule>(typename Rule::Layers{});
  kernels.copy_rule = &copy_rule<Rule>;
  kernels.direct = reinterpret_cast<const void*>(&direct_kernel<Rule, direct_run(size)>);
  kernels.direct_run = direct_run(size);
  kernels.is_wrapped_lambda =
      __nv_is_extended_host_device_lambda_closure_type(decltype(Rule::functor));
  if constexpr (Fused && Rule::rank == 2) {
    constexpr StripShape deep = deep_strip_shape(size);
    constexpr StripShape shallow = shallow_strip_shape(size);
    kernels.tiles = reinterpret_cast<const void*>(&tile_kernel<Rule>);
    kernels.strips = {
        compile_strips<Rule, deep.depth, deep.lane_cells, deep.group_cells, deep.rows_ahead>(),
        compile_strips<Rule, shallow.depth, shallow.lane_cells, shallow.group_cells,
                       shallow.rows_ahead>()};
  }
}
#endif

template <class Rule, bool Fused>
Kernels compile_kernels() {
  Kernels kernels;
  kernels.result_bytes = sizeof(typename Rule::Result);
  kernels.step_cells = &step_cells<Rule>;
  kernels.sweep_for = &sweep_kernel<Rule>;
  if constexpr (Fused) kernels.fill_halo = &fill_halo<Rule>;
#ifdef __CUDACC__
  add_gpu_kernels<Rule, Fused>(kernels);
#endif
#ifdef PSKEL_CHECK_INDICES
  kernels.checks_indices = true;
#endif
  return kernels;
}

}  // namespace pskel::detail
