// What there is to run on: the CPU and the GPUs.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace pskel {

struct CpuInfo {
  int threads = 1;               ///< OpenMP's default, within the cgroup's quota.
  int vector_bits = 128;         ///< The widest vectors that the engines use here.
  std::size_t level2_bytes = 0;  ///< One core's second cache.
  std::size_t memory_bytes = 0;  ///< Main memory and swap, within the cgroup's limit.
};

struct GpuInfo {
  int index = 0;
  std::string name;
  int compute_capability = 0;  ///< 90 for sm_90.
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
  std::size_t shared_bytes_per_block = 0;  ///< The most that a kernel can ask for.
};

CpuInfo cpu_info();

/// Whether the library was built with CUDA, whatever the machine has.
bool built_with_cuda() noexcept;

/// The usable GPUs. Where there is none, `why_no_gpu()` gives the reason; otherwise it is empty.
const std::vector<GpuInfo>& gpus();
const std::string& why_no_gpu();

/// The GPU that this thread's runs and allocations use. Both throw a DeviceError without one.
const GpuInfo& current_gpu();
void select_gpu(int index);

/// The free bytes on the current GPU.
std::size_t free_device_memory();

namespace detail {

// Throws a DeviceError that says why, unless a GPU can be used.
void require_gpu();

}  // namespace detail
}  // namespace pskel
