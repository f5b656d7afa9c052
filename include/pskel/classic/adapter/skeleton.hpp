// The run methods that the classic Stencil and Map share.
#pragma once

#include "pskel/classic/adapter/cpu_loop.hpp"
#include "pskel/classic/adapter/masks.hpp"
#ifdef __CUDACC__
#include "pskel/classic/adapter/gpu_loop.cuh"
#endif

namespace pskel::detail::classic {

// Where the two versions of the original differ.
struct Version {
  bool computes_all_cells;
  bool keeps_input;
};

inline namespace PSKEL_BUILD {

/// A count of threads or a block's extent of 0 is to be chosen. The result is in the output for
/// any count of steps. Where there is no GPU, a method for one throws a pskel::DeviceError.
template <int Rank, class Grid, class Mask, class Arguments>
class Skeleton {
 public:
  void runSequential() { runIterativeSequential(1); }
  void runCPU(std::size_t threads = 0) { runIterativeCPU(1, threads); }
  void runGPU(std::size_t block_width = 0, std::size_t block_height = 0) {
    runIterativeGPU(1, block_width, block_height);
  }
  void runAutoGPU(std::size_t block_width = 0, std::size_t block_height = 0) {
    runIterativeAutoGPU(1, block_width, block_height);
  }

  void runIterativeSequential(std::size_t steps) {
    run_in_order(call(steps), [this](const Step& step) {
      walk_in_order<Rank, Grid>(step, kernel_mask(), arguments_);
    });
  }

  void runIterativeCPU(std::size_t steps, std::size_t threads = 0) {
    run_on_threads(call(steps), cpu_kernel(), threads);
  }

  void runIterativeGPU(std::size_t steps, std::size_t block_width = 0,
                       std::size_t block_height = 0) {
    run_on_gpu(call(steps), gpu_kernel(block_width, block_height));
  }

  /// A classic kernel writes its own output, so its steps cannot be fused.
  void runIterativeGPU(std::size_t steps, std::size_t /*fused_steps*/, std::size_t block_width,
                       std::size_t block_height) {
    runIterativeGPU(steps, block_width, block_height);
  }

  /// In slabs, if the grids do not fit the GPU.
  void runIterativeAutoGPU(std::size_t steps, std::size_t block_width = 0,
                           std::size_t block_height = 0) {
    run_in_tiles(call(steps), gpu_kernel(block_width, block_height), {});
  }

 protected:
  Skeleton() = default;
  Skeleton(const Grid& input, const Grid& output, const Mask& mask, Arguments& arguments,
           Version version)
      : input_(input), output_(output), mask_(mask), arguments_(arguments), version_(version) {}

  Call call(std::size_t steps) const {
    Call asked{Rank, Access::share(input_), Access::share(output_), steps, version_.keeps_input};
    if constexpr (has_mask) {
      asked.mask_entries = MaskAccess::entries(mask_);
      require_cells(asked.mask_entries, "the mask");
      asked.ring = Rank == 2 && !version_.computes_all_cells ? mask_.getRange() : 0;
      asked.reach = larger(mask_.getRange(), MaskAccess::reach(mask_));
    }
    return asked;
  }

  CpuKernel cpu_kernel() {
    call(0);  // The mask must be there before it is read.
    return threads_kernel<Rank, Grid>(kernel_mask(), arguments_);
  }

  GpuKernel gpu_kernel(std::size_t block_width, std::size_t block_height) const {
    GpuKernel kernel{nullptr, &arguments_, sizeof(Arguments), block_width, block_height};
#ifdef __CUDACC__
    kernel.launch = [this](const Step& step, const Launch& launch) {
      launch_walk<Rank, Grid>(step, launch, kernel_mask(launch.mask_entries), arguments_);
    };
#endif
    return kernel;
  }

 private:
  static constexpr bool has_mask = !std::is_same_v<Mask, NoMask>;

  Mask kernel_mask([[maybe_unused]] const void* entries_on_gpu = nullptr) const {
    if constexpr (has_mask) {
      return MaskAccess::for_kernel(mask_, entries_on_gpu);
    } else {
      return {};
    }
  }

  Grid input_;
  Grid output_;
  Mask mask_;
  Arguments arguments_;
  Version version_{};
};

template <int Rank, class Grid, class Arguments>
class MapSkeleton : public Skeleton<Rank, Grid, NoMask, Arguments> {
 public:
  MapSkeleton() = default;
  MapSkeleton(Grid input, Grid output, Arguments arguments)
      : MapSkeleton::Skeleton(input, output, {}, arguments, Version{true, true}) {}
};

}  // namespace PSKEL_BUILD
}  // namespace pskel::detail::classic
