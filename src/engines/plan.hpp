// The planner: plain functions from a problem and a device's facts to a plan. They touch neither
// cells nor devices, so a test can plan for a GPU that is not there.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pskel/engines/cuda/layout.hpp"
#include "pskel/engines/domain.hpp"
#include "pskel/engines/phase.hpp"
#include "pskel/runtime/device.hpp"

namespace pskel::detail {

// A wider mask's halo fits no cache, and might overflow the planner's arithmetic.
inline constexpr int most_fused_radius = 256;

struct Problem {
  Domain domain;
  std::vector<std::size_t> layer_bytes;  // One cell of the grid, then one of each field.
  std::int64_t steps = 0;
  int most_fused_steps = 0;  // At 0, even the stages of one step take a pass each.
  Overrides overrides = {};
  std::optional<Phase> tuned = {};
  int rows_together = 1;  // In the CPU's kernel.
  std::size_t result_bytes = 0;

  std::size_t cell_bytes() const { return layer_bytes.front(); }
  std::size_t field_bytes() const;  // One cell of every field.

  // One cell of two grids that take turns, and of every field.
  std::size_t bytes_in_turns() const {
    return 2 * larger(cell_bytes(), result_bytes) + field_bytes();
  }

  // The most levels in a pass.
  int depth_limit(std::int64_t steps_left) const;

  // The levels of as many whole steps as fit `levels`, and of one at least.
  int whole_steps(int levels) const { return larger(levels / domain.stages, 1) * domain.stages; }
};

// The deepest passes come first.
using Plan = std::vector<Phase>;

std::int64_t count_passes(const Plan& plan);

struct CpuFacts {
  int threads = 1;
  std::size_t level2_bytes = 0;
  bool is_amd = false;
  int processes = 1;  // Of the same run, on this machine. They share its memory.
};

struct StripFacts {
  StripShape shape;             // A depth of 0 means that there is no such kernel.
  std::size_t stack_bytes = 0;  // What did not stay in a lane's registers.
  int resident_blocks = 0;      // How many the whole GPU runs at once.

  int resident_pieces(int rank) const { return resident_blocks * shape.pieces_in_block(rank); }
};

struct GpuFacts {
  int multiprocessors = 0;
  std::size_t shared_bytes = 0;  // The most for one block.
  int direct_run = 1;
  bool has_tiles = false;
  std::array<StripFacts, 2> strips = {};
};

Plan plan_sequential(const Problem& problem);
Plan plan_openmp(const Problem& problem, const CpuFacts& cpu);
Plan plan_cuda(const Problem& problem, const GpuFacts& gpu);

// The kinds of pass that those two choose from, each with its estimated cost.
std::vector<Phase> openmp_candidates(const Problem& problem, const CpuFacts& cpu, int most_depth);
std::vector<Phase> cuda_candidates(const Problem& problem, const GpuFacts& gpu, int most_depth);

// The tuned phase, if it fits; or else the cheapest candidate; or, where the overrides name an
// engine, that engine's deepest.
Phase choose(const Problem& problem, int most_depth,
             const std::function<std::vector<Phase>()>& candidates);

// How much larger a tile is with `halos` times the mask's reach added wherever it meets another.
double overlap(const Domain& domain, Point tile, int halos);

const char* name_of(EngineKind engine);
std::string to_string(const Phase& phase, const Domain& domain);

}  // namespace pskel::detail
