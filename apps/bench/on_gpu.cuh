// The benchmark's own kernels on the GPU.
#pragma once

#include <array>
#include <pskel/pskel.hpp>

#include "bench/by_hand.hpp"

namespace bench {

// Each thread takes `Count` cells along the slowest axis, which then share their loads. On a line
// they lie a block apart.
template <int Count, class Model>
__global__ void step_kernel(const __grid_constant__ HandStep<Model> step) {
  constexpr int rank = HandStep<Model>::rank;
  const int x = blockIdx.x * blockDim.x * (rank == 1 ? Count : 1) + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y + threadIdx.y) * (rank == 2 ? Count : 1);
  const int z = blockIdx.z * Count;
  const int dx = rank == 1 ? blockDim.x : 0;
  constexpr int dy = rank == 2 ? 1 : 0;
  constexpr int dz = rank == 3 ? 1 : 0;
  const std::int64_t first = step.extent.index(x, y, z);
  const std::int64_t stride = step.extent.index(dx, dy, dz);

  constexpr int last = Count - 1;
  if (step.is_inside(x, y, z) && step.is_inside(x + last * dx, y + last * dy, z + last * dz)) {
    typename Model::Cell results[Count];
#pragma unroll
    for (int n = 0; n < Count; ++n) results[n] = step.inside(first + n * stride);
#pragma unroll
    for (int n = 0; n < Count; ++n) step.out[first + n * stride] = results[n];
    return;
  }
#pragma unroll 1
  for (int n = 0; n < Count; ++n) {
    if (x + n * dx < step.extent.width && y + n * dy < step.extent.height &&
        z + n * dz < step.extent.depth) {
      step.out[first + n * stride] = step.anywhere(x + n * dx, y + n * dy, z + n * dz);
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
    void (*const kernels[])(HandStep<Model>) = {step_kernel<1, Model>, step_kernel<4, Model>,
                                                step_kernel<8, Model>};
    constexpr int rank = HandStep<Model>::rank;
    const int count = variant < 2 ? 1 : variant < 4 ? 4 : 8;
    const int width = variant % 2 == 0 ? 128 : 32;
    const dim3 threads = rank == 1 ? dim3(4 * width) : dim3(width, 256 / width);
    const dim3 blocks(pskel::div_up(step.extent.width, threads.x * (rank == 1 ? count : 1)),
                      pskel::div_up(step.extent.height, threads.y * (rank == 2 ? count : 1)),
                      pskel::div_up(step.extent.depth, count));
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
