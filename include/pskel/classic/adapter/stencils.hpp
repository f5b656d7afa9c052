// The original PSkel's Stencil, in each rank.
#pragma once

#include "pskel/classic/adapter/skeleton.hpp"

// Files that ask for different versions get different types, which the linker cannot confuse.
#if defined(PSKEL_CLASSIC_ALL_CELLS) && defined(PSKEL_CLASSIC_KEEP_INPUT)
#define PSKEL_CLASSIC_VERSION all_cells_keeping_input
#elif defined(PSKEL_CLASSIC_ALL_CELLS)
#define PSKEL_CLASSIC_VERSION all_cells
#elif defined(PSKEL_CLASSIC_KEEP_INPUT)
#define PSKEL_CLASSIC_VERSION keeping_input
#else
#define PSKEL_CLASSIC_VERSION of_2017
#endif

namespace pskel::detail::classic {

namespace versions {
inline constexpr Version of_2017{false, false};
inline constexpr Version all_cells{true, false};
inline constexpr Version keeping_input{false, true};
inline constexpr Version all_cells_keeping_input{true, true};
}  // namespace versions

inline namespace PSKEL_BUILD {
inline namespace PSKEL_CLASSIC_VERSION {

/// Tiled and partitioned runs throw where the kernel reads past the mask's range into another part.
template <int Rank, class Grid, class Mask, class Arguments>
class StencilSkeleton : public Skeleton<Rank, Grid, Mask, Arguments> {
 public:
  StencilSkeleton() = default;
  StencilSkeleton(Grid input, Grid output, Mask mask, Arguments arguments)
      : StencilSkeleton::Skeleton(input, output, mask, arguments, versions::PSKEL_CLASSIC_VERSION) {
  }

  void runTilingGPU(std::size_t width, std::size_t height, std::size_t depth,
                    std::size_t block_width = 0, std::size_t block_height = 0) {
    runIterativeTilingGPU(1, width, height, depth, 1, block_width, block_height);
  }

  /// Each tile takes `inner_steps` steps a visit.
  void runIterativeTilingGPU(std::size_t steps, std::size_t width, std::size_t height,
                             std::size_t depth, std::size_t inner_steps = 1,
                             std::size_t block_width = 0, std::size_t block_height = 0) {
    run_in_tiles(this->call(steps), this->gpu_kernel(block_width, block_height),
                 {width, height, depth, inner_steps});
  }

  /// The GPU takes the first rows, and the CPU the rest. A share of 0 needs no GPU. The three
  /// names do the same.
  void runIterativePartition(std::size_t steps, double gpu_share, std::size_t threads = 0,
                             std::size_t block_width = 32, std::size_t block_height = 4) {
    run_partitioned(this->call(steps), this->cpu_kernel(),
                    this->gpu_kernel(block_width, block_height), gpu_share, threads);
  }

  void runIterativePartition2(std::size_t steps, double gpu_share, std::size_t threads = 0,
                              std::size_t block_width = 32, std::size_t block_height = 4) {
    runIterativePartition(steps, gpu_share, threads, block_width, block_height);
  }

  void runIterativeAutoPartitioned(std::size_t steps, double gpu_share, std::size_t threads = 0,
                                   std::size_t block_width = 32, std::size_t block_height = 4) {
    runIterativePartition(steps, gpu_share, threads, block_width, block_height);
  }
};

}  // namespace PSKEL_CLASSIC_VERSION
}  // namespace PSKEL_BUILD
}  // namespace pskel::detail::classic

namespace PSkel {
inline namespace PSKEL_BUILD {
inline namespace PSKEL_CLASSIC_VERSION {

/// Each calls `stencilKernel(input, output, mask, args, indices...)`.
template <class Grid, class Offsets, class Arguments>
class Stencil : public pskel::detail::classic::StencilSkeleton<1, Grid, Offsets, Arguments> {
  using Stencil::StencilSkeleton::StencilSkeleton;
};

template <class Grid, class Offsets, class Arguments>
class Stencil2D : public pskel::detail::classic::StencilSkeleton<2, Grid, Offsets, Arguments> {
  using Stencil2D::StencilSkeleton::StencilSkeleton;
};

template <class Grid, class Offsets, class Arguments>
class Stencil3D : public pskel::detail::classic::StencilSkeleton<3, Grid, Offsets, Arguments> {
  using Stencil3D::StencilSkeleton::StencilSkeleton;
};

}  // namespace PSKEL_CLASSIC_VERSION
}  // namespace PSKEL_BUILD
}  // namespace PSkel
