// Where the classic skeletons' templates end and the compiled library begins.
#pragma once

#include <array>
#include <functional>

#include "pskel/classic/adapter/handle.hpp"
#include "pskel/runtime/stream.hpp"

namespace pskel::detail::classic {

// One step of a box of cells. The handles have the whole grid's extents and indices, but on a GPU
// only the cells near the box may be there.
struct Step {
  Handle input;
  Handle output;
  Box cells;
  bool is_checked;  // Then a slower loop checks every index.
};

struct Launch {
  std::array<unsigned, 3> blocks;
  std::array<unsigned, 2> threads;
  StreamHandle stream;
  const void* mask_entries;
  const void* arguments;
  BadIndex* record;
};

// The cells that a GPU thread takes along the slowest axis, which then share their loads.
inline constexpr int cells_a_thread = 4;

using CpuKernel = std::function<void(const Step&)>;

struct GpuKernel {
  std::function<void(const Step&, const Launch&)> launch;  // Empty unless nvcc compiled the call.
  const void* arguments;
  std::size_t argument_bytes;
  std::size_t block_width;  // 0 is to be chosen.
  std::size_t block_height;
};

struct Call {
  int rank;
  Handle input;
  Handle output;
  std::size_t steps;
  bool keeps_input;
  Handle mask_entries = {};
  std::size_t ring = 0;   // How many cells at each edge are left out.
  std::size_t reach = 0;  // How far a kernel reads.
};

// In the classic order. A 0 is to be chosen.
struct TileSize {
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t depth = 0;
  std::size_t steps = 0;
};

// Throws if the call changes any byte of the arguments.
void require_unchanged(const void* arguments, std::size_t bytes,
                       const std::function<void()>& call_kernel);

void run_in_order(const Call& call, const CpuKernel& kernel);
void run_on_threads(const Call& call, const CpuKernel& kernel, std::size_t threads);
void run_on_gpu(const Call& call, const GpuKernel& kernel);
void run_in_tiles(const Call& call, const GpuKernel& kernel, TileSize size);
void run_partitioned(const Call& call, const CpuKernel& on_cpu, const GpuKernel& on_gpu,
                     double gpu_share, std::size_t threads);

}  // namespace pskel::detail::classic
