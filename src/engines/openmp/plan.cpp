// Chooses the CPU's engine, depth and tile.
#include "engines/plan.hpp"

#include <algorithm>

#include "engines/boxes.hpp"
#include "engines/openmp/ring.hpp"
#include "engines/openmp/tuning.hpp"

namespace pskel::detail {
namespace {

using namespace cpu_tuning;

double cells_in(const Box& box) {
  return box.empty() ? 0 : static_cast<double>(box.size().volume());
}

class CpuPlanner {
 public:
  CpuPlanner(const Problem& problem, const CpuFacts& cpu)
      : problem_(problem), domain_(problem.domain), cpu_(cpu) {
    const double reads = static_cast<double>(domain_.extent.volume()) *
                         static_cast<double>(larger(domain_.points, 1));
    const double worth = problem.overrides.engine ? cpu.threads : reads / reads_for_each_thread;
    threads_ = static_cast<int>(larger(1.0, smaller<double>(worth, cpu.threads)));
  }

  std::vector<Phase> candidates(int most_depth) const {
    std::vector<Phase> phases{rows_phase()};
    if (most_depth < 2 || domain_.radius > most_fused_radius) return phases;
    for (const int listed : depths) {
      const int depth = smaller(problem_.whole_steps(listed), most_depth);
      for (const Index bytes : row_bytes) {
        const Phase phase = rings_phase(depth, bytes);
        const bool is_new = phase.depth != phases.back().depth || phase.tile != phases.back().tile;
        if (is_new && (ring_bytes(phase) <= ring_budget() || problem_.overrides.engine))
          phases.push_back(phase);
      }
      if (depth == most_depth) break;
    }
    return phases;
  }

 private:
  // Costs are for one cell, in units of a five-point update in the first cache.
  double reads_cost() const { return larger(1.0, static_cast<double>(domain_.points) / 5); }

  double update_cost() const {
    return reads_cost() * (problem_.cell_bytes() > largest_vector_cell_bytes ? scalar_cost : 1);
  }

  // One step a pass takes the cells beside the faces singly. The first thread has most of them.
  double faces_cost(int threads) const {
    const int axis = domain_.rank - 1;
    const Box share = domain_.whole().with(axis, 0, div_up(domain_.extent[axis], threads));
    const Box updated = share.within(domain_.updated);
    const double at_faces = cells_in(updated) - cells_in(updated.within(domain_.inner));
    return face_cell_cost * reads_cost() * at_faces / cells_in(share);
  }

  double memory_cost() const {
    const auto cell_bytes = static_cast<double>(2 * problem_.cell_bytes() + problem_.field_bytes());
    const bool cached = cell_bytes * static_cast<double>(domain_.extent.volume()) <=
                        static_cast<double>(threads_ * cache_budget());
    return cached ? cached_step_cost : memory_step_cost(threads_ * cpu_.processes);
  }

  double width_cost(Index width) const {
    const auto bytes = static_cast<Index>(problem_.cell_bytes() + problem_.field_bytes()) * width;
    if (domain_.rank > 1 && !cpu_.is_amd && bytes > widest_row_bytes) return wide_row_cost;
    return domain_.rank == 3 && width < domain_.extent.x ? cut_row_cost : 1;
  }

  std::size_t ring_bytes(const Phase& phase) const {
    return RingLayout(problem_, phase).bytes(problem_);
  }

  std::size_t cache_budget() const { return smaller(cpu_.level2_bytes, most_cache_bytes); }

  std::size_t ring_budget() const {
    return cache_budget() / 4 * ring_quarters.at(domain_.rank - 1);
  }

  Phase completed(Phase phase) const {
    if (problem_.overrides.tile.x > 0) phase.tile = problem_.overrides.tile;
    if (problem_.overrides.batch > 0) phase.batch = problem_.overrides.batch;
    const Index tiles = Tiles(domain_.whole(), phase.tile).count();
    phase.threads = static_cast<int>(smaller<Index>(threads_, tiles));
    if (phase.depth == 1) {
      phase.cost = update_cost() + memory_cost() + faces_cost(phase.threads);
    } else {
      const double row_cost = row_overhead_cells / static_cast<double>(phase.tile.x);
      const double pass_cost = unhidden_share * memory_cost() + ring_pass_cost;
      phase.cost = (update_cost() + row_cost) * width_cost(phase.tile.x) *
                       overlap(domain_, phase.tile, phase.depth - 1) +
                   pass_cost * overlap(domain_, phase.tile, phase.depth) / phase.depth;
    }
    const double own_cells = static_cast<double>(domain_.extent.volume()) / phase.threads;
    phase.cost += meeting_cost(phase.threads) / (own_cells * phase.depth);
    if (phase.depth > 1) phase.cost *= least_fused_gain;
    return phase;
  }

  // Whole rows where they are short enough, since memory streams best in long runs.
  Phase rows_phase() const {
    const Point extent = domain_.extent;
    const Index cells = smaller(cells_in_step_tile, div_up(extent.volume(), threads_));
    Point tile;
    tile.x = even_length(extent.x, cells);
    tile.y = even_length(extent.y, cells / tile.x);
    tile.z = even_length(extent.z, cells / (tile.x * tile.y));

    // Where the planes under the mask overflow the cache, take a band of rows through many planes.
    const auto row_bytes = static_cast<Index>(problem_.cell_bytes()) * tile.x;
    const Index rows =
        static_cast<Index>(cache_budget() / 2) / (row_bytes * (2 * domain_.reach.z + 1));
    if (domain_.rank == 3 && rows < extent.y) {
      tile.y = even_length(extent.y, smaller(tile.y, std::clamp(rows, band_rows / 2, band_rows)));
      const Index bands = Tiles(domain_.whole(), tile.with(2, extent.z)).count();
      tile.z = div_up(extent.z, div_up(threads_ * tiles_for_each_thread, bands));
    }
    return completed({.engine = EngineKind::rows, .tile = tile});
  }

  Phase rings_phase(int depth, Index bytes) const {
    const Point extent = domain_.extent;
    const auto cell_bytes = static_cast<Index>(problem_.cell_bytes() + problem_.field_bytes());
    const Index width = bytes / cell_bytes;
    Phase phase{.engine = EngineKind::rings,
                .depth = depth,
                .tile = {align_up(even_length(extent.x, larger<Index>(width, 16)), 16), 1, 1},
                .batch = domain_.rank == 2 ? batch_rows : 1};
    if (domain_.rank == 1) return completed(phase);

    // A 3D tile is as tall as its rings can be and still fit the cache.
    if (domain_.rank == 3) {
      phase.tile.y = smaller<Index>(extent.y, 128);
      while (phase.tile.y > 1 && ring_bytes(phase) > ring_budget()) --phase.tile.y;
      phase.tile.y = even_length(extent.y, phase.tile.y);
    }

    // Along the last axis, cut only as often as it takes to keep every thread busy to the end.
    const int axis = domain_.rank - 1;
    phase.tile = phase.tile.with(axis, extent[axis]);
    const Index columns = Tiles(domain_.whole(), phase.tile).count();
    const Index shortest = 16 * larger<Index>(depth * domain_.reach[axis], 1);
    const Index at_least = div_up(threads_, columns);
    const Index wanted = threads_ == 1 ? 1 : div_up(threads_ * tiles_for_each_thread, columns);
    const Index cuts =
        larger(at_least, align_down(smaller(wanted, extent[axis] / shortest), at_least));
    phase.tile = phase.tile.with(axis, div_up(extent[axis], cuts));
    return completed(phase);
  }

  const Problem& problem_;
  const Domain& domain_;
  const CpuFacts& cpu_;
  int threads_;
};

}  // namespace

std::vector<Phase> openmp_candidates(const Problem& problem, const CpuFacts& cpu, int most_depth) {
  return CpuPlanner(problem, cpu).candidates(most_depth);
}

// Passes of nearly equal depth, so that no shallow pass is left over at the end.
Plan plan_openmp(const Problem& problem, const CpuFacts& cpu) {
  const int stages = problem.domain.stages;
  const int most_depth = problem.depth_limit(problem.steps);
  Phase phase =
      choose(problem, most_depth, [&] { return openmp_candidates(problem, cpu, most_depth); });
  if (phase.depth == 1) {
    phase.passes = problem.steps * stages;
    return {phase};
  }
  const std::int64_t passes = div_up(problem.steps, phase.depth / stages);
  const std::int64_t deeper = problem.steps % passes;
  phase.depth = static_cast<int>(problem.steps / passes) * stages;
  phase.passes = passes - deeper;
  if (deeper == 0) return {phase};
  Plan plan{phase, phase};
  plan.front().depth += stages;
  plan.front().passes = deeper;
  return plan;
}

}  // namespace pskel::detail
