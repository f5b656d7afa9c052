// A classic run's steps on the host, and the two grids that they alternate between.
#pragma once

#include <array>

#include "classic/registry.hpp"
#include "pskel/classic/adapter/call.hpp"

namespace pskel::detail::classic {

// Step n, counted from 0, reads grid n % 2 and writes the other.
using Pair = std::array<Handle, 2>;

// Cells that no registry knows, for as long as a run needs them.
class ScratchGrid {
 public:
  explicit ScratchGrid(const Handle& like);

  const Handle& handle() const { return handle_; }
  void pin() { memory_.pin_if_large(); }

 private:
  Allocation memory_;
  Handle handle_;
};

void copy_on_host(const Handle& to, const Handle& from);

// Checks the call, and gives `take_steps` its grids. Then it leaves the result in the output.
void with_grids(const Call& call, const std::function<void(const Pair&)>& take_steps);

// The cells that the kernel is called for.
Box computed_cells(const Call& call);

// `cells`, and all that so many steps reach from them.
Box reached_from(const Box& cells, const Call& call, std::size_t steps);

// Step `number` of those `cells` that are computed. A part of the grid is always checked, since its
// halo is all that it has of the rest. The whole is checked in the first step and the last.
Step step_of(const Call& call, const Pair& grids, std::size_t number, const Box& cells);

// Refuses a count that makes no sense, and chooses for 0.
int threads_for(std::size_t asked);

void step_on_threads(const CpuKernel& kernel, const Step& step, int threads);

}  // namespace pskel::detail::classic
