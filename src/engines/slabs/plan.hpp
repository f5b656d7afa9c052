// Plans for a grid that does not fit the GPU, and so visits it in slabs.
#pragma once

#include "engines/plan.hpp"

namespace pskel::detail {

// A lane holds one slab: two grids that take turns, and the fields.
struct SlabLayout {
  int axis;
  Index thickness;  // Of every slab with its halo, so that one plan serves them all.
  int lanes;
};

// The bytes of one lane, for each slice of its slab.
std::size_t lane_bytes_a_slice(const Problem& problem);

// The least GPU memory that takes one step of one slice.
std::size_t least_slab_bytes(const Problem& problem);

SlabLayout slab_layout(const Problem& problem, std::size_t gpu_bytes);

// The passes on the GPU during a visit of so many levels.
Plan plan_visit(const Problem& problem, const GpuFacts& gpu, const SlabLayout& layout, int depth);

// Here a pass over the host's memory is one visit of every slab.
Plan plan_slabs(const Problem& problem, const GpuFacts& gpu, const SlabLayout& layout);

}  // namespace pskel::detail
