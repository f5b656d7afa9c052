// Calls a program's classic kernel for each cell of a box, on the GPU.
#pragma once

#include "pskel/classic/adapter/cpu_loop.hpp"

namespace pskel::detail::classic {
inline namespace PSKEL_BUILD {

// The twin of call_on_cpu. One function for both would refuse a kernel that is for the CPU alone.
template <class Grid, class Mask, class Arguments, class... Indices>
__device__ __forceinline__ void call_on_gpu(Grid& input, Grid& output, Mask& mask,
                                            Arguments& arguments, Indices... indices) {
  if constexpr (std::is_same_v<Mask, NoMask>) {
    mapKernel(input, output, arguments, indices...);
  } else {
    stencilKernel(input, output, mask, arguments, indices...);
  }
}

template <int Rank, class Grid, class Mask, class Arguments>
__device__ __forceinline__ void update_on_gpu(Grid& input, Grid& output, Mask& mask,
                                              Arguments& arguments, Point cell) {
  const std::size_t x = cell.x;
  const std::size_t y = cell.y;
  const std::size_t z = cell.z;
  if constexpr (Rank == 1) call_on_gpu(input, output, mask, arguments, x);
  if constexpr (Rank == 2) call_on_gpu(input, output, mask, arguments, y, x);
  if constexpr (Rank == 3) call_on_gpu(input, output, mask, arguments, z, y, x);
}

// It checks every index. The arguments lie in the GPU's memory, where the host can see a change.
template <int Rank, class Grid, class Mask, class Arguments>
__global__ void walk_checked_on_gpu(Step step, Mask mask, Arguments* arguments, BadIndex* record) {
  if (threadIdx.z == 0) record_on_gpu() = record;
  __syncthreads();
  Grid input = Rebuilt<Grid>(step.input);
  Grid output = Rebuilt<Grid>(step.output);
  const Point cell =
      step.cells.begin + Point{blockIdx.x * checked_threads + threadIdx.z, blockIdx.y, blockIdx.z};
  if (cell.x < step.cells.end.x) update_on_gpu<Rank>(input, output, mask, *arguments, cell);
}

// Arguments that are large, or not plain, reach the kernel through the GPU's memory.
template <class Arguments>
using Passed =
    std::conditional_t<std::is_trivially_copyable_v<Arguments> && sizeof(Arguments) <= 2048,
                       Arguments, Arguments*>;

// The grids' cells come again as restricted pointers. That lets the compiler load a thread's
// inputs before it stores any result, as a hand-written kernel does.
template <int Rank, class Grid, class Mask, class Arguments>
__global__ void __launch_bounds__(1024)
    walk_on_gpu(Step step, const void* __restrict__ input_cells, void* __restrict__ output_cells,
                Mask mask, Passed<Arguments> passed) {
  if (checks_on_gpu()) __builtin_unreachable();
  step.input.device.first = const_cast<void*>(input_cells);
  step.output.device = {output_cells, step.input.device.strides};
  Grid input = Rebuilt<Grid>(step.input);
  Grid output = Rebuilt<Grid>(step.output);
  Arguments* arguments;
  if constexpr (std::is_same_v<Passed<Arguments>, Arguments>) {
    arguments = &passed;
  } else {
    arguments = passed;
  }
  const auto update = [&](Point cell) {
    update_on_gpu<Rank>(input, output, mask, *arguments, cell);
  };

  // On a line, a thread's cells lie a block apart, so that a warp still reads neighbours.
  const Point way{Rank == 1 ? blockDim.x : 0, Rank == 2 ? 1 : 0, Rank == 3 ? 1 : 0};
  const Point first =
      step.cells.begin +
      Point{blockIdx.x * blockDim.x * (Rank == 1 ? cells_a_thread : 1) + threadIdx.x,
            (blockIdx.y * blockDim.y + threadIdx.y) * (Rank == 2 ? cells_a_thread : 1),
            blockIdx.z * cells_a_thread};
  const auto is_due = [&](Point cell) {
    return cell.x < step.cells.end.x && (Rank < 2 || cell.y < step.cells.end.y) &&
           (Rank < 3 || cell.z < step.cells.end.z);
  };
  if (is_due(first + way * (cells_a_thread - 1))) {
#pragma unroll
    for (int number = 0; number < cells_a_thread; ++number) update(first + way * number);
  } else {
#pragma unroll 1
    for (Point cell = first; is_due(cell); cell = cell + way) update(cell);
  }
}

template <int Rank, class Grid, class Mask, class Arguments>
void launch_walk(const Step& step, const Launch& launch, const Mask& mask,
                 const Arguments& arguments) {
  const dim3 blocks(launch.blocks[0], launch.blocks[1], launch.blocks[2]);
  auto* const uploaded = static_cast<Arguments*>(const_cast<void*>(launch.arguments));
  const auto start = [&](Passed<Arguments> passed) {
    walk_on_gpu<Rank, Grid, Mask, Arguments>
        <<<blocks, dim3(launch.threads[0], launch.threads[1]), 0, launch.stream>>>(
            step, step.input.device.first, step.output.device.first, mask, passed);
  };
  if (step.is_checked) {
    walk_checked_on_gpu<Rank, Grid, Mask, Arguments>
        <<<blocks, dim3(1, 1, checked_threads), 0, launch.stream>>>(step, mask, uploaded,
                                                                    launch.record);
  } else if constexpr (std::is_same_v<Passed<Arguments>, Arguments>) {
    start(arguments);
  } else {
    start(uploaded);
  }
}

}  // namespace PSKEL_BUILD
}  // namespace pskel::detail::classic
