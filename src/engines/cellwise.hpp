// Runs the kernels of maps and folds.
#pragma once

#include <functional>
#include <vector>

#include "pskel/containers/storage.hpp"
#include "pskel/engines/cellwise.hpp"

namespace pskel::detail {

// An input on the host whose rows are split. Each stretch of it is first copied out as structs.
struct SplitInput {
  std::size_t number;
  std::size_t cell_bytes;
  std::function<void(Index first, Index count, void* cells)> fetch;
};

// Where they run.
struct Venue {
  Side side;
  int threads;
  StreamHandle stream;
  bool flushes_denormals;
  std::vector<SplitInput> split_inputs = {};
};

// A map writes its cells to the output, and a fold a total for each stretch or block. On the GPU,
// it may return before the work is done.
void map_cells(const CellwiseKernels& kernels, const void* functor, Operands operands,
               const Venue& venue, std::size_t total_bytes = 0);

// Leaves the total of one cell or more in `total`, on the host. It enlarges `scratch` as it needs.
void fold_cells(const FoldKernels& kernels, const void* functor, const Operands& operands,
                const Venue& venue, Allocation& scratch, void* total);

// The same from `count` totals on the way, which `write_totals` leaves at the address it is given.
void fold_totals(const FoldKernels& kernels, const void* functor, Index count,
                 const std::function<void(void* totals)>& write_totals, const Venue& venue,
                 Allocation& scratch, void* total);

// How many threads are worth waking for so many cells.
int threads_for(Index cells, int most);

}  // namespace pskel::detail
