// All that a classic run keeps on the GPU but its grids: the mask, the arguments and every Args.
#pragma once

#include <mutex>
#include <vector>

#include "classic/buffers.hpp"

namespace pskel::detail::classic {

// Throws a DeviceError that says why, unless the kernel can run on a GPU as it asks.
void require_gpu_for(const GpuKernel& kernel, int rank);

class GpuSession {
 public:
  // Uploads them.
  GpuSession(const Call& call, const GpuKernel& kernel);

  // Queues the kernel on `transfers.stream`.
  void queue(const Step& step);

  // Waits for any checked steps, and throws what they found.
  void report_checks();

  // Waits for the kernels, and fetches what they wrote in any Args.
  void finish();

  Transfers transfers;

 private:
  struct SentArgs {
    std::shared_ptr<Memory> memory;
    std::vector<std::byte> as_sent;
  };

  Allocation upload(const void* source, std::size_t bytes) const;
  std::vector<std::byte> download(const Allocation& source) const;

  std::scoped_lock<std::mutex> turn_;  // All runs share the Args, so they go one at a time.
  int rank_;
  const GpuKernel& kernel_;
  Allocation mask_entries_;
  Allocation arguments_;
  Allocation record_;  // A BadIndex.
  bool has_checks_queued_ = false;
  std::vector<SentArgs> args_;
};

}  // namespace pskel::detail::classic
