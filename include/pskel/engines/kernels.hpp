// The kernels that one rule compiles to, behind plain pointers for the library to call.
#pragma once

#include "pskel/engines/cellwise_kernels.hpp"
#include "pskel/engines/change.hpp"
#include "pskel/engines/cuda/entries.hpp"
#include "pskel/engines/openmp/halo.hpp"
#include "pskel/engines/openmp/sweep.hpp"
#include "pskel/engines/sequential.hpp"

#ifdef __CUDACC__
#include "pskel/engines/cuda/kernels.cuh"
#endif

namespace pskel::detail {

// A kernel that was not compiled is null: those that the Use does not need, and all the GPU's where
// the host compiler built the Stencil.
struct Kernels {
  std::shared_ptr<void> (*copy_rule)(const void* rule) = nullptr;
  void (*step_cells)(const void* rule, const Pass& pass, const Box& box) = nullptr;
  SweepKernel (*sweep_for)(int vector_bits) = nullptr;
  void (*fill_halo)(const void* rule, const Domain& domain, const Patch& patch, const Box& readers,
                    Moment moment) = nullptr;
  int rows_together = 1;
  GpuKernels gpu;
  FoldKernels comparison;

  std::size_t result_bytes = 0;
  bool checks_indices = false;
  bool is_wrapped_lambda = false;
};

// Whether nvcc has wrapped this lambda, or any in this chain, in a way that is slow on the CPU.
template <class Functor>
constexpr bool is_wrapped_lambda() {
  if constexpr (stage_count<Functor> > 1) {
    return is_wrapped_lambda<decltype(Functor::first)>() ||
           is_wrapped_lambda<decltype(Functor::rest)>();
  } else {
#ifdef __NVCC__
    return __nv_is_extended_host_device_lambda_closure_type(Functor);
#else
    return false;
#endif
  }
}

template <class Rule, Use Purpose>
Kernels compile_kernels() {
  Kernels kernels;
  kernels.copy_rule = &copy_functor<Rule>;
  kernels.result_bytes = sizeof(typename Rule::Result);
  kernels.step_cells = &step_cells<Rule>;
  kernels.sweep_for = &sweep_kernel<Rule>;
  kernels.rows_together = rows_together<Rule>();
  if constexpr (Purpose != Use::one_step) kernels.fill_halo = &fill_halo<Rule>;
  if constexpr (Purpose == Use::converging) kernels.comparison = compile_fold<Comparison<Rule>>();
#ifdef __CUDACC__
  kernels.gpu = compile_gpu_kernels<Rule, Purpose>();
#endif
  kernels.is_wrapped_lambda = is_wrapped_lambda<decltype(Rule::functor)>();
  kernels.checks_indices = checks_indices;
  return kernels;
}

}  // namespace pskel::detail
