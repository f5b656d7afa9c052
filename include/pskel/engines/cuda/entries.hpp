// A rule's GPU kernels, behind plain pointers. One that was not compiled is null.
#pragma once

#include <array>

#include "pskel/engines/cuda/layout.hpp"

namespace pskel::detail {

// What a rule is compiled for. A program pays for no kernel that it cannot launch.
enum class Use { one_step, many_steps, probing, converging };

struct StripKernel {
  const void* entry = nullptr;
  StripShape shape;
};

struct GpuKernels {
  const void* direct = nullptr;
  int direct_segment = 0;
  const void* tiles = nullptr;
  std::array<StripKernel, 2> strips;  // The one of more levels first.
  const void* probes = nullptr;
  const void* gather = nullptr;
  const void* foresight = nullptr;
};

}  // namespace pskel::detail
