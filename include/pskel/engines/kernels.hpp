// The kernels that one rule compiles to, behind plain pointers for the library to call.
#pragma once

#include "pskel/engines/cuda/entries.hpp"
#include "pskel/engines/openmp/halo.hpp"
#include "pskel/engines/openmp/sweep.hpp"
#include "pskel/engines/sequential.hpp"

#ifdef __CUDACC__
#include "pskel/engines/cuda/kernels.cuh"
#endif

namespace pskel::detail {

// A kernel that was not compiled is null: the fused ones for `apply`, and all the GPU's where the
// host compiler built the Stencil.
struct Kernels {
  void (*step_cells)(const void* rule, const Pass& pass, const Box& box) = nullptr;
  SweepKernel (*sweep_for)(int vector_bits) = nullptr;
  void (*fill_halo)(const void* rule, const Domain& domain, const Patch& patch, const Box& readers,
                    std::int64_t step) = nullptr;
  int rows_together = 1;
  GpuKernels gpu;

  std::size_t result_bytes = 0;
  bool checks_indices = false;
  bool is_wrapped_lambda = false;
};

template <class Rule, bool Fused>
Kernels compile_kernels() {
  Kernels kernels;
  kernels.result_bytes = sizeof(typename Rule::Result);
  kernels.step_cells = &step_cells<Rule>;
  kernels.sweep_for = &sweep_kernel<Rule>;
  kernels.rows_together = rows_together<Rule>();
  if constexpr (Fused) kernels.fill_halo = &fill_halo<Rule>;
#ifdef __CUDACC__
  kernels.gpu = compile_gpu_kernels<Rule, Fused>();
#endif
#ifdef __NVCC__
  kernels.is_wrapped_lambda =
      __nv_is_extended_host_device_lambda_closure_type(decltype(Rule::functor));
#endif
#ifdef PSKEL_CHECK_INDICES
  kernels.checks_indices = true;
#endif
  return kernels;
}

}  // namespace pskel::detail
