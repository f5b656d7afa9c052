// Where a Stencil's templates end and the compiled library begins.
#pragma once

#include <cstdint>
#include <span>

#include "pskel/containers/grid.hpp"
#include "pskel/engines/kernels.hpp"
#include "pskel/engines/overrides.hpp"
#include "pskel/skeletons/options.hpp"
#include "pskel/skeletons/report.hpp"

namespace pskel::detail {

struct Job {
  const void* rule;
  Kernels kernels;
  Domain domain;
  Grid& source;
  Grid& target;  // The source itself, unless this is an `apply`.
  std::span<Grid* const> fields;
  std::int64_t steps;
  bool changes_cell_type;
  Overrides overrides;
};

// Checks the job, chooses a device, plans, and carries the plan out.
Report run_job(const Job& job, const RunOptions& options);

}  // namespace pskel::detail
