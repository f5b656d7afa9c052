// Chooses the GPU's engine, depth and tile.
#include "engines/plan.hpp"

#include <optional>

#include "engines/boxes.hpp"
#include "engines/cuda/layouts.hpp"
#include "engines/cuda/tuning.hpp"

namespace pskel::detail {
namespace {

class GpuPlanner {
 public:
  GpuPlanner(const Problem& problem, const GpuFacts& gpu)
      : problem_(problem), domain_(problem.domain), overrides_(problem.overrides), gpu_(gpu) {}

  // The best passes for as long as they fit, then the best for the steps that are left.
  Plan plan() const {
    Plan plan;
    for (std::int64_t steps = problem_.steps; steps > 0; steps %= plan.back().depth) {
      plan.push_back(best(static_cast<int>(smaller<std::int64_t>(steps, problem_.most_depth))));
      plan.back().passes = steps / plan.back().depth;
    }
    return plan;
  }

 private:
  Phase best(int most_depth) const {
    // The fused kernels count in ints, and run on a little past the grid.
    constexpr Index largest_extent = Index{1} << 30;
    if (gpu_.has_tiles && most_depth > 1 && overrides_.engine != EngineKind::direct &&
        larger(domain_.extent.x, domain_.extent.y) <= largest_extent) {
      const bool large = domain_.extent.volume() >= gpu_tuning::least_strip_cells;
      if (overrides_.engine ? overrides_.engine == EngineKind::strips : large) {
        for (int kernel = 0; kernel < static_cast<int>(gpu_.strips.size()); ++kernel) {
          if (const std::optional<Phase> phase = strips(kernel, most_depth)) return *phase;
        }
      }
      if (overrides_.engine || !large) {
        if (const std::optional<Phase> phase = tiles(most_depth)) return *phase;
      }
    }
    const DirectLaunch launch = direct_launch(domain_, gpu_.direct_run);
    const Point block{launch.threads[0], launch.threads[1], 1};
    const int slowest = domain_.rank - 1;
    return {.engine = EngineKind::direct,
            .tile = block.with(slowest, block[slowest] * gpu_.direct_run)};
  }

  bool fits(const Box& interior, Point tile, int depth) const {
    return tile_shared_bytes(problem_, tile_layout(domain_, interior, tile, depth)) <=
           smaller(gpu_.shared_bytes, gpu_tuning::tile_shared_bytes);
  }

  std::optional<Phase> strips(int kernel, int most_depth) const {
    const StripFacts& facts = gpu_.strips.at(kernel);
    const int depth = facts.shape.depth;
    if (depth == 0 || depth > most_depth || (facts.spills && !overrides_.engine)) return {};
    const Box interior = strip_interior(domain_, facts.shape);
    if (interior.empty()) return {};

    int rim_length = overrides_.batch > 0 ? overrides_.batch : gpu_tuning::rim_length;
    while (rim_length > 0 && !fits(interior, {rim_length, rim_length, 1}, depth)) rim_length /= 2;
    if (rim_length == 0) return {};

    // Pieces fill the GPU a whole number of times, so that it does not end half idle.
    const Index width = facts.shape.useful_width(domain_.radius);
    const Index strips = div_up(interior.size().x, width);
    const Index rows = interior.size().y;
    const Index waves =
        div_up(strips * div_up(rows, gpu_tuning::longest_piece_rows), facts.resident_warps);
    const Index pieces = larger<Index>(waves * facts.resident_warps / strips, 1);
    const Index piece_rows = overrides_.tile.y > 0 ? overrides_.tile.y : div_up(rows, pieces);
    return Phase{.engine = EngineKind::strips,
                 .depth = depth,
                 .tile = {width, piece_rows, 1},
                 .kernel = kernel,
                 .rim_length = rim_length};
  }

  std::optional<Phase> tiles(int most_depth) const {
    const Point tile = overrides_.tile.x > 0 ? overrides_.tile : gpu_tuning::tile;
    const int reach = gpu_tuning::tile_reach * (overrides_.engine ? 4 : 1);
    for (int depth = smaller(most_depth, reach / larger(domain_.radius, 1)); depth > 1; --depth) {
      if (fits({}, tile, depth)) {
        return Phase{.engine = EngineKind::tiles, .depth = depth, .tile = tile};
      }
    }
    return {};
  }

  const Problem& problem_;
  const Domain& domain_;
  const Overrides& overrides_;
  const GpuFacts& gpu_;
};

}  // namespace

Plan plan_cuda(const Problem& problem, const GpuFacts& gpu) {
  return GpuPlanner(problem, gpu).plan();
}

}  // namespace pskel::detail
