// A box of both of a run's grids, on the GPU. Kernels index it as they would the whole grids.
#pragma once

#include "classic/gpu_session.hpp"
#include "engines/turning_grids.hpp"

namespace pskel::detail::classic {

class Window {
 public:
  // With room for so many cells of each grid.
  Window(GpuSession& session, const Call& call, Index cells);

  // The output goes up too: it has a ring of its own, and a kernel need not write every cell.
  void load(const Pair& grids, const Box& stored);

  // These only queue their work, but no fetch follows a failed check. `side` is 0 or 1, as in a
  // Pair.
  void take_step(std::size_t step, const Box& cells);
  void send(const Pair& grids, std::size_t side, const Box& cells);
  void fetch(const Pair& grids, std::size_t side, const Box& cells);

 private:
  Patch patch(std::size_t side) const;
  Handle whole_grid(std::size_t side) const;

  GpuSession& session_;
  const Call& call_;
  TurningGrids memory_;
  Box stored_;
};

}  // namespace pskel::detail::classic
