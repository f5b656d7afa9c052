// The benchmark's own kernels on the GPU.
#pragma once

#include <array>
#include <pskel/pskel.hpp>

#include "bench/by_hand.hpp"

namespace bench {

// Each thread takes `Rows` cells of a column, which then share their loads.
template <int Rows, class Model>
__global__ void step_kernel(const __grid_constant__ HandStep<Model> step) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * Rows;
  const int z = blockIdx.z;
  if (step.is_inside(x, top, z) && step.is_inside(x, top + Rows - 1, z)) {
    typename Model::Cell results[Rows];
    const std::int64_t first = step.extent.index(x, top, z);
    const std::int64_t width = step.extent.width;
#pragma unroll
    for (int row = 0; row < Rows; ++row) results[row] = step.inside(first + row * width);
#pragma unroll
    for (int row = 0; row < Rows; ++row) step.out[first + row * width] = results[row];
  } else if (x < step.extent.width) {
#pragma unroll 1
    for (int y = top; y < min(top + Rows, step.extent.height); ++y) {
      step.out[step.extent.index(x, y, z)] = step.anywhere(x, y, z);
    }
  }
}

template <class Work>
__global__ void count_kernel(std::int64_t count, Work work, unsigned long long* total) {
  const std::int64_t index = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count && work(index)) atomicAdd(total, 1);
}

struct OnGpu {
  static constexpr int variants = 6;  // 1, 4 or 8 cells a thread, in blocks of two shapes.

  template <class T, int Rank>
  static T* cells(pskel::Array<T, Rank>& array) {
    return array.device_data();
  }

  static void finish() { pskel::synchronize(); }

  template <class Model>
  static void step(const HandStep<Model>& step, int variant) {
    void (*const kernels[])(HandStep<Model>) = {step_kernel<1, Model>, step_kernel<4, Model>, step_kernel<8, Model>};
    const int rows = variant < 2 ? 1 : variant < 4 ? 4 : 8;
    const dim3 threads = variant % 2 == 0 ? dim3(128, 2) : dim3(32, 8);
    const dim3 blocks(pskel::div_up(step.extent.width, threads.x),
                      pskel::div_up(step.extent.height, threads.y * rows), step.extent.depth);
    kernels[variant / 2]<<<blocks, threads>>>(step);
    pskel::check_last_error("launching the hand-written kernel");
  }

  template <class T>
  static void copy(T* destination, const T* source, std::int64_t count) {
    pskel::check(cudaMemcpyAsync(destination, source, count * sizeof(T), cudaMemcpyDeviceToDevice),
                 "copying a grid");
  }

  template <class Work>
  static std::int64_t count_if(std::int64_t count, const Work& work) {
    std::array<unsigned long long, 1> total{};
    pskel::DeviceBuffer<unsigned long long> on_gpu(1);
    pskel::copy_to_device(on_gpu, total);
    const pskel::LaunchShape shape = pskel::launch_shape(count);
    count_kernel<<<shape.blocks, shape.threads>>>(count, work, on_gpu.data());
    pskel::check_last_error("launching the counting kernel");
    pskel::copy_to_host(total, on_gpu);
    return static_cast<std::int64_t>(total[0]);
  }
};

}  // namespace bench
