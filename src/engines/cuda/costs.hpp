// Estimates of how long a pass takes on a GPU, in cycles. The functor's own work is unknown, so
// its mask stands for it.
#pragma once

#include "engines/plan.hpp"

namespace pskel::detail {

class GpuCosts {
 public:
  GpuCosts(const Problem& problem, const GpuFacts& gpu);

  double direct() const;
  double tiles(Point tile, int depth) const;
  double strips(const StripFacts& kernel, const Phase& phase) const;

 private:
  double memory(double cells_read, double cells_written) const;
  double tile_work(const Box& interior, Point tile, int depth) const;

  const Problem& problem_;
  const Domain& domain_;
  double multiprocessors_;
  double cells_;
  double words_;         // In one cell.
  double instructions_;  // For one cell's update.
};

}  // namespace pskel::detail
