// Compiles the kernels of a scan.
#pragma once

#include "pskel/engines/openmp/bundles.hpp"

#ifdef __CUDACC__
#include "pskel/engines/cuda/scans.cuh"
#endif

namespace pskel::detail {
inline namespace PSKEL_BUILD {

template <class Operation>
ScanKernels compile_scan() {
  ScanKernels kernels{BundleLoop<Operation>::kernel(), nullptr, 0,
                      sizeof(typename Operation::Carry), sizeof(typename Operation::Result)};
#ifdef __CUDACC__
  kernels.on_gpu = reinterpret_cast<const void*>(&scan_kernel<Operation>);
  kernels.gpu_threads = LineWork<Operation>::threads;
#endif
  return kernels;
}

}  // namespace PSKEL_BUILD
}  // namespace pskel::detail
