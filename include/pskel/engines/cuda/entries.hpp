// A rule's GPU kernels, behind plain pointers. One that was not compiled is null.
#pragma once

#include <array>

#include "pskel/engines/cuda/layout.hpp"

namespace pskel::detail {

// What a rule is compiled for. A program pays for no kernel that it cannot launch.
enum class Use { one_step, many_steps, with_points, converging, solving };

struct StripKernel {
  const void* entry = nullptr;
  StripShape shape;
};

// A kernel of a 3D grid that takes the faces too, and a struct cell's rows split.
struct VolumeKernel {
  EngineKind engine = EngineKind::direct;
  int levels = 0;
  int threads = 0;
  IntPoint tile = {};   // What a block stores of each plane.
  int idle_planes = 0;  // How many more planes it goes through than it stores.
  int shared_bytes = 0;
  int columns = 0;  // Of a column kernel: the tile's, and those of its halo.
  const void* entry = nullptr;
};

struct PipelineKernel {
  const void* entry = nullptr;
  IntPoint tile = {};
  int shared_bytes = 0;
};

struct GpuKernels {
  const void* direct = nullptr;
  int direct_segment = 0;
  PipelineKernel pipeline;  // It takes the direct kernel's place for the stages that are pipelines.
  const void* tiles = nullptr;
  std::array<StripKernel, 3> strips;    // Those of more levels first.
  std::array<VolumeKernel, 3> volumes;  // Direct; one level by columns; and fused.
  const void* layout = nullptr;  // With this, they take split rows, and it splits and joins them.
  const void* probes = nullptr;
  const void* gather = nullptr;
  const void* inject = nullptr;
  const void* mend = nullptr;
  const void* foresight = nullptr;
};

}  // namespace pskel::detail
