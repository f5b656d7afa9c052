// Where the templates of the maps and the reductions end, and the compiled library begins.
#pragma once

#include <memory>
#include <span>

#include "pskel/containers/array.hpp"
#include "pskel/engines/kernels.hpp"
#include "pskel/skeletons/options.hpp"
#include "pskel/skeletons/report.hpp"

namespace pskel::detail {

struct CellwiseJob {
  const void* functor;
  std::shared_ptr<void> (*copy_functor)(const void* functor);
  bool is_wrapped_lambda;
  bool checks_indices;
  std::span<Grid* const> inputs;
  const RunOptions& options;
};

// `corner` is the position of the output's first cell.
Report run_map(const CellwiseJob& job, const CellwiseKernels& kernels, Grid& output,
               Point corner = {});

// Leaves the total of the cells in `total`, and returns whether there were any.
bool run_fold(const CellwiseJob& job, const FoldKernels& kernels, void* total);

[[noreturn]] void refuse_empty_grid(const char* reduction);

template <class T, int Rank>
Grid* grid_of(const Array<T, Rank>& array) {
  return Access::share(array).get();
}

}  // namespace pskel::detail
