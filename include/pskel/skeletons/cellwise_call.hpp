// Where the templates of the maps and the reductions end, and the compiled library begins.
#pragma once

#include <memory>
#include <span>

#include "pskel/engines/kernels.hpp"
#include "pskel/execution/operand.hpp"
#include "pskel/execution/report.hpp"
#include "pskel/planning/options.hpp"

namespace pskel::detail {

struct CellwiseCall {
  const void* functor;
  std::shared_ptr<void> (*copy_functor)(const void* functor);
  Handicaps handicaps;
  bool may_hold_tables;
  std::span<const Operand> inputs;
  const RunOptions& options;
};

Report run_map(const CellwiseCall& call, const CellwiseKernels& kernels, const Operand& output);

// Leaves the total of the cells in `total`, and returns whether there were any.
bool run_fold(const CellwiseCall& call, const FoldKernels& kernels, bool is_commutative,
              void* total);

[[noreturn]] void refuse_empty_grid(const char* reduction);

}  // namespace pskel::detail
