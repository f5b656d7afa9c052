// A rule's GPU kernels, behind plain pointers. One that was not compiled is null.
#pragma once

#include <array>
#include <memory>

#include "pskel/engines/cuda/layout.hpp"

namespace pskel::detail {

struct StripKernel {
  const void* entry = nullptr;
  StripShape shape;
};

struct GpuKernels {
  std::shared_ptr<void> (*copy_rule)(const void* rule) = nullptr;
  const void* direct = nullptr;
  int direct_run = 0;
  const void* tiles = nullptr;
  std::array<StripKernel, 2> strips;  // The deeper first.
};

}  // namespace pskel::detail
