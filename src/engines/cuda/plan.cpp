// Chooses the GPU's engine, depth and tile.
#include "engines/plan.hpp"

#include <algorithm>
#include <cmath>

#include "engines/boxes.hpp"
#include "engines/cuda/costs.hpp"
#include "engines/cuda/layouts.hpp"
#include "engines/cuda/tuning.hpp"

namespace pskel::detail {
namespace {

class GpuPlanner {
 public:
  GpuPlanner(const Problem& problem, const GpuFacts& gpu, int most_depth)
      : problem_(problem), domain_(problem.domain), gpu_(gpu), costs_(problem, gpu) {
    add_direct();
    // The fused kernels count in ints, and run on a little past the grid.
    constexpr Index largest_extent = Index{1} << 30;
    const Point extent = domain_.extent;
    if (!gpu.has_tiles || std::max({extent.x, extent.y, extent.z}) > largest_extent ||
        domain_.radius > most_fused_radius) {
      return;
    }
    for (int kernel = 0; kernel < std::ssize(gpu.strips); ++kernel) add_strips(kernel, most_depth);
    for (const int listed : gpu_tuning::tile_depths) {
      const int depth = smaller(problem.whole_steps(listed), most_depth);
      if (depth < 2 || !add_tiles(depth) || depth == most_depth) break;
    }
  }

  std::vector<Phase> candidates;

 private:
  void add_direct() {
    const DirectLaunch launch = direct_launch(domain_, domain_.whole(), gpu_.direct_run);
    const Point block{launch.threads[0], launch.threads[1], 1};
    const int slowest = domain_.rank - 1;
    candidates.push_back({.engine = EngineKind::direct,
                          .tile = block.with(slowest, block[slowest] * gpu_.direct_run),
                          .cost = costs_.direct()});
  }

  bool fits(const Box& interior, Point tile, int depth, std::size_t bytes) const {
    Index frame = 0;
    for_each_box_around(interior, domain_.whole(), [&](const Box& cells) {
      frame = larger(frame, frame_size(domain_, cells, tile, depth).volume());
    });
    return tile_shared_bytes(problem_, frame) <= smaller(bytes, gpu_.shared_bytes);
  }

  // The longest side of the tiles around `interior` that fit in so many bytes. It is 0 if
  // they would be nearly all halo.
  Index longest_side(const Box& interior, int depth, std::size_t bytes) const {
    Index side = 0;
    for (Index more = 1 << 14; more > 0; more /= 2) {
      if (fits(interior, {side + more, side + more, side + more}, depth, bytes)) side += more;
    }
    return 2 * side >= Index{depth} * domain_.radius ? side : 0;
  }

  // The grid in as many tiles as there are multiprocessors, or a few less, about as wide as tall.
  Point spread_tile() const {
    std::array axes{0, 1, 2};
    std::ranges::sort(axes, {}, [&](int axis) { return domain_.extent[axis]; });
    Point tile = domain_.extent;
    Index blocks = gpu_.multiprocessors;
    auto cells = static_cast<double>(tile.volume());
    for (int left = 3; const int axis : axes) {
      const auto length = static_cast<double>(tile[axis]);
      const double side = std::pow(cells / static_cast<double>(blocks), 1.0 / left--);
      const Index cuts =
          std::clamp<Index>(std::llround(length / side), 1, smaller(blocks, tile[axis]));
      tile = tile.with(axis, div_up(tile[axis], cuts));
      blocks /= cuts;
      cells /= length;
    }
    return tile;
  }

  // Returns whether deeper passes are worth trying.
  bool add_tiles(int depth) {
    const std::size_t before = candidates.size();
    const auto add = [&](Point tile) {
      if (tile.x < 1 || !fits({}, tile, depth, gpu_.shared_bytes)) return;
      if (Tiles(domain_.whole(), tile).count() > INT32_MAX) return;
      candidates.push_back({.engine = EngineKind::tiles,
                            .depth = depth,
                            .tile = tile,
                            .cost = costs_.tiles(tile, depth) / depth});
    };
    add(problem_.overrides.tile.x > 0 ? problem_.overrides.tile : spread_tile());
    if (candidates.size() > before) return true;

    const Index side = longest_side({}, depth, half_of_shared());
    const Point extent = domain_.extent;
    if (side > 0)
      add({even_length(extent.x, side), even_length(extent.y, side), even_length(extent.z, side)});
    return candidates.size() > before;
  }

  void add_strips(int kernel, int most_depth) {
    const StripFacts& facts = gpu_.strips.at(kernel);
    const StripShape& shape = facts.shape;
    const int depth = domain_.rank == 1 ? smaller(shape.depth, most_depth) : shape.depth;
    if (depth < 2 || depth > most_depth || facts.resident_blocks == 0) return;
    if (facts.stack_bytes > gpu_tuning::most_stack_bytes && !problem_.overrides.engine) return;
    const Box interior = strip_interior(domain_, shape);
    if (interior.empty() || (domain_.rank == 3 && domain_.extent.x * domain_.extent.y > INT32_MAX))
      return;

    const Box unrolled{domain_.origin, domain_.origin + domain_.extent};
    if (unrolled.within({{}, domain_.grid_extent * 2}) != unrolled) return;  // See inner_place.

    const Index rim_length = choose_rim_length(interior, depth);
    if (rim_length == 0) return;

    const int axis = domain_.rank - 1;
    Phase phase{.engine = EngineKind::strips,
                .depth = depth,
                .tile = {shape.width() - 2 * shape.margin(domain_.radius),
                         domain_.rank == 3 ? shape.height() - 2 * depth * domain_.radius : 1, 1},
                .kernel = kernel,
                .rim_length = static_cast<int>(rim_length)};
    for (const Index halos : gpu_tuning::piece_halos) {
      const Index longest = halos * 2 * depth * larger(domain_.radius, 1);
      const Point before = phase.tile;
      if (axis > 0)
        phase.tile = phase.tile.with(axis, piece_length(facts, interior, phase.tile, longest));
      if (phase.tile == before && halos != gpu_tuning::piece_halos.front()) continue;
      phase.cost = costs_.strips(facts, phase) / depth;
      candidates.push_back(phase);
    }
  }

  Index choose_rim_length(const Box& interior, int depth) const {
    const std::size_t wanted =
        tile_shared_bytes(problem_, gpu_tuning::rim_frame_cells.at(domain_.rank - 1));
    Index length = longest_side(interior, depth, smaller(wanted, half_of_shared()));
    if (length == 0) length = longest_side(interior, depth, gpu_.shared_bytes);
    if (problem_.overrides.batch > 0) return smaller<Index>(length, problem_.overrides.batch);

    // A short rim is shared among all the multiprocessors, or the interior would wait for it.
    const Index share = 2 * (domain_.extent.x + domain_.extent.y) / gpu_.multiprocessors;
    return domain_.rank == 2 ? smaller(length, larger<Index>(share, 32)) : length;
  }

  // Two blocks fit a multiprocessor with this much each, so one can work while the other loads.
  std::size_t half_of_shared() const { return gpu_.shared_bytes / 2 - 1024; }

  // Pieces fill the GPU a whole number of times, so that it does not end half idle.
  Index piece_length(const StripFacts& facts, const Box& interior, Point tile,
                     Index longest) const {
    const int axis = domain_.rank - 1;
    if (problem_.overrides.tile[axis] > 0) return problem_.overrides.tile[axis];
    const Index length = interior.size()[axis];
    const Index strips = Tiles(interior, tile.with(axis, length)).count();
    const Index at_once = facts.resident_pieces(domain_.rank);
    const Index waves = div_up(strips * div_up(length, longest), at_once);
    return div_up(length, larger<Index>(waves * at_once / strips, 1));
  }

  const Problem& problem_;
  const Domain& domain_;
  const GpuFacts& gpu_;
  GpuCosts costs_;
};

}  // namespace

std::vector<Phase> cuda_candidates(const Problem& problem, const GpuFacts& gpu, int most_depth) {
  return GpuPlanner(problem, gpu, most_depth).candidates;
}

// The best passes for as long as they fit, then the best for the steps that are left.
Plan plan_cuda(const Problem& problem, const GpuFacts& gpu) {
  Plan plan;
  const int stages = problem.domain.stages;
  for (std::int64_t levels = problem.steps * stages; levels > 0; levels %= plan.back().depth) {
    const int most_depth = problem.depth_limit(levels / stages);
    plan.push_back(
        choose(problem, most_depth, [&] { return cuda_candidates(problem, gpu, most_depth); }));
    plan.back().passes = levels / plan.back().depth;
  }
  return plan;
}

}  // namespace pskel::detail
