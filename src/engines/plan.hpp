// The planner: plain functions from a problem and a device's facts to a plan. They touch neither
// cells nor devices, so a test can plan for a GPU that is not there.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "pskel/engines/cuda/layout.hpp"
#include "pskel/engines/domain.hpp"
#include "pskel/engines/overrides.hpp"
#include "pskel/runtime/device.hpp"

namespace pskel::detail {

struct Problem {
  Domain domain;
  std::vector<std::size_t> layer_bytes;  // One cell of the grid, then one of each field.
  std::int64_t steps = 0;
  int most_depth = 1;
  Overrides overrides = {};

  std::size_t cell_bytes() const { return layer_bytes.front(); }
  std::size_t field_bytes() const;  // One cell of every field.
  std::int64_t mask_points() const;
};

// A number of passes of one kind.
struct Phase {
  EngineKind engine = EngineKind::loop;
  int depth = 1;
  std::int64_t passes = 0;
  Point tile = {};     // What a thread (OpenMP), a block (direct, tiles) or a warp (strips) takes.
  int threads = 0;     // OpenMP.
  int batch = 0;       // Rings: the slices that a level advances in one go.
  int kernel = 0;      // Strips: which of the compiled shapes.
  int rim_length = 0;  // Strips: the length of the rim's tiles.
};

// The deepest passes come first.
using Plan = std::vector<Phase>;

struct StripFacts {
  StripShape shape{};     // A depth of 0 means that there is no such kernel.
  bool spills = false;    // Its rows did not stay in registers.
  int resident_warps = 0;  // How many the whole GPU runs at once.
};

struct GpuFacts {
  int multiprocessors = 0;
  std::size_t shared_bytes = 0;  // The most for one block.
  int direct_run = 1;
  bool has_tiles = false;
  std::array<StripFacts, 2> strips = {};
};

Plan plan_sequential(const Problem& problem);
Plan plan_openmp(const Problem& problem, const CpuInfo& cpu);
Plan plan_cuda(const Problem& problem, const GpuFacts& gpu);

const char* name_of(EngineKind engine);
std::string to_string(const Phase& phase, int rank);

}  // namespace pskel::detail
