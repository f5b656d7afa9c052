// What one thread does with one tile.
#pragma once

#include <array>

#include "engines/engine.hpp"
#include "engines/openmp/ring.hpp"

namespace pskel::detail {

// Calls a rule's vectorised kernel on boxes of cells.
class Sweeper {
 public:
  Sweeper(const Program& whose, const void* bound_rule, const Schedule& schedule,
          const Pass& which);

  // One level of `cells`, which may lie beyond the ends of periodic axes. `inputs` has a patch for
  // each layer, all with the same strides.
  void sweep(const Box& cells, const Patch* inputs, const Patch& output, Moment moment);

  // Fills every site beyond a wall that the mask reaches from `readers`.
  void fill_ghosts(const Patch& patch, const Box& readers, Moment moment) const;

  void look_ahead(const Lookahead& lookahead) { sweep_.lookahead = lookahead; }

  const Program& program;
  const void* const rule;
  const Pass& pass;

 private:
  void sweep_one_period(const Box& cells, Point position, const Patch* inputs, const Patch& output);
  Index call(SweepKernel kernel, Checking way);

  SweepKernel kernel_;
  SweepKernel audit_;
  Sweep sweep_{};
};

// Carries fixed cells on to the next level, in the same ascending order as a sweep.
void keep_cells(const Box& cells, const Patch& from, const Patch& to);

// The rows engine: one level, from memory to memory.
void step_tile(Sweeper& sweeper, const Box& tile);

// The rings engine, a wavefront: all of a pass's levels, with one read and one write of memory.
//
// The tile streams through the cache a batch of slices at a time. Level 0 is the input, and level
// k the grid after k stages; each level trails the one before by the mask's reach. All levels share
// one ring, where each new slice overwrites a slice of the level before that has just been read
// for the last time. So every store lands in memory that is already in the cache.
class RingWorker {
 public:
  RingWorker(Sweeper& sweeper, const Schedule& schedule, const Allocation& memory, int thread);

  void advance(const Box& tile);

 private:
  Box region(int level) const;
  Index grid_key(int level, Index slice) const { return slice - level * layout_.shift; }
  Patch patch(std::size_t layer, int level, Index slot, Index slice) const;

  void look_ahead(Index front);
  void load(std::size_t layer, Index first, Index last);
  Index advance_slices(int level, Box cells);

  const Program& program_;
  Sweeper& sweeper_;
  const Pass& pass_;
  const Domain& domain_;
  RingLayout layout_;
  Index batch_;
  int rows_together_;
  std::size_t layers_;
  std::array<Ring, most_layers> rings_;
  std::array<Patch, most_layers> inputs_{};
  std::array<Lookahead::Rows, most_layers + 1> wanted_{};
  Box tile_;
  bool reads_memory_ = false;
};

}  // namespace pskel::detail
