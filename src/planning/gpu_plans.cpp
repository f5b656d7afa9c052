// Chooses the GPU's engine, levels and tile.
#include "planning/plans.hpp"

#include <algorithm>
#include <cmath>

#include "engines/cuda/layouts.hpp"
#include "engines/cuda/shifting.hpp"
#include "planning/gpu_costs.hpp"
#include "planning/gpu_tuning.hpp"

namespace pskel::detail {
namespace {

class GpuPlanner {
 public:
  GpuPlanner(const GpuFacts& gpu, const Program& program, const PlanLimits& limits, int most_levels)
      : program_(program),
        limits_(limits),
        domain_(program.domain),
        gpu_(gpu),
        costs_(program, gpu) {
    add_direct();
    // The fused kernels count in ints, and go on a little past the grid.
    constexpr Index largest_extent = Index{1} << 30;
    const Point extent = domain_.extent;
    if (!gpu.has_tiles || std::max({extent.x, extent.y, extent.z}) > largest_extent ||
        domain_.radius > most_fused_radius) {
      return;
    }
    for (int kernel = 0; kernel < std::ssize(gpu.strips); ++kernel) add_strips(kernel, most_levels);
    for (const int listed : gpu_tuning::tile_levels) {
      const int levels = smaller(domain_.whole_steps(listed), most_levels);
      if (levels < 2 || !add_tiles(levels) || levels == most_levels) break;
    }
  }

  std::vector<Schedule> candidates;

 private:
  void add_direct() {
    const DirectLaunch launch = direct_launch(domain_, domain_.whole(), gpu_.direct_segment);
    const PipelineKernel& pipeline = program_.kernels.gpu.pipeline;
    candidates.push_back({.engine = EngineKind::direct,
                          .tile = pipeline.entry != nullptr ? widen(pipeline.tile) : launch.tile,
                          .cost = costs_.direct()});
  }

  bool fits(const Box& interior, Point tile, int levels, std::size_t bytes) const {
    Index frame = 0;
    for_each_box_around(interior, domain_.whole(), [&](const Box& cells) {
      frame = larger(frame, frame_size(domain_, cells, tile, levels).volume());
    });
    return tile_shared_bytes(program_.cells, frame) <= smaller(bytes, gpu_.shared_bytes);
  }

  // The longest side of the tiles around `interior` that fit in so many bytes. It is 0 if
  // they would be nearly all halo.
  Index longest_side(const Box& interior, int levels, std::size_t bytes) const {
    Index side = 0;
    for (Index more = 1 << 14; more > 0; more /= 2) {
      if (fits(interior, {side + more, side + more, side + more}, levels, bytes)) side += more;
    }
    return 2 * side >= domain_.halo(levels).x ? side : 0;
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

  // Returns whether passes of more levels are worth trying.
  bool add_tiles(int levels) {
    const std::size_t before = candidates.size();
    const auto add = [&](Point tile) {
      if (tile.x < 1 || !fits({}, tile, levels, gpu_.shared_bytes)) return;
      if (Tiling(domain_.whole(), tile).count() > INT32_MAX) return;
      candidates.push_back({.engine = EngineKind::tiles,
                            .levels = levels,
                            .tile = tile,
                            .cost = costs_.tiles(tile, levels) / levels});
    };
    add(limits_.overrides.tile.x > 0 ? limits_.overrides.tile : spread_tile());
    if (candidates.size() > before) return true;

    const Index side = longest_side({}, levels, half_of_shared());
    const Point extent = domain_.extent;
    if (side > 0)
      add({even_length(extent.x, side), even_length(extent.y, side), even_length(extent.z, side)});
    return candidates.size() > before;
  }

  void add_strips(int kernel, int most_levels) {
    StripFacts facts = gpu_.strips.at(kernel);
    StripShape& shape = facts.shape;
    const int levels = domain_.rank == 1 ? smaller(shape.levels, most_levels) : shape.levels;
    if (levels < 2 || levels > most_levels || facts.resident_blocks == 0) return;
    if (!points_fit(program_, levels, gpu_.shared_bytes)) return;
    if (facts.stack_bytes > gpu_tuning::most_stack_bytes && !limits_.overrides.engine) return;
    if (domain_.rank == 3) {
      shape.warps = stack_warps(shape);
      if (shape.height() <= 2 * domain_.halo(levels).y) return;
    }
    const Box interior = strip_interior(domain_, shape);
    if (interior.empty() || (domain_.rank == 3 && domain_.extent.x * domain_.extent.y > INT32_MAX))
      return;

    if (domain_.rank == 3 && kernel == 0 &&
        (interior != domain_.whole() || domain_.extent.x % shape.group_cells != 0)) {
      return;  // The next kernel takes walls and odd widths faster: see stack_shape.
    }

    const Box unrolled{domain_.origin, domain_.origin + domain_.extent};
    if (unrolled.within({{}, domain_.grid_extent * 2}) != unrolled) return;  // See place_in_part.

    const Index rim_length = choose_rim_length(interior, levels);
    if (rim_length == 0) return;

    const int axis = domain_.rank - 1;
    Schedule schedule{
        .engine = EngineKind::strips,
        .levels = levels,
        .tile = {shape.width() - 2 * shape.margin(domain_.radius),
                 domain_.rank == 3 ? shape.height() - 2 * domain_.halo(levels).y : 1, 1},
        .kernel = kernel,
        .warps = shape.warps,
        .rim_length = static_cast<int>(rim_length),
        .rim_threads = gpu_tuning::rim_threads.at(axis)};
    for (const Index halos : gpu_tuning::strip_halos) {
      const Index longest = halos * 2 * halo_width<Index>(larger(domain_.radius, 1), levels);
      const Point before = schedule.tile;
      if (axis > 0)
        schedule.tile =
            schedule.tile.with(axis, strip_length(facts, interior, schedule.tile, longest));
      if (schedule.tile == before && halos != gpu_tuning::strip_halos.front()) continue;
      schedule.cost = costs_.strips(facts, schedule) / levels;
      candidates.push_back(schedule);
    }
  }

  // A frame that is no taller than the grid can lie against its walls, and needs no rim.
  int stack_warps(const StripShape& shape) const {
    const Index halos = 2 * domain_.halo(shape.levels).y;
    const Index asked = limits_.overrides.tile.y;
    const Index rows = asked > 0 ? smaller(asked + halos, domain_.extent.y) : domain_.extent.y;
    const Index warps = smaller<Index>(rows / shape.lane_rows, shape.warps);
    const bool needs_fewer = asked > 0 || !domain_.is_periodic(1);
    return needs_fewer && warps * shape.lane_rows > halos ? static_cast<int>(warps) : shape.warps;
  }

  Index choose_rim_length(const Box& interior, int levels) const {
    const std::size_t wanted =
        tile_shared_bytes(program_.cells, gpu_tuning::rim_frame_cells.at(domain_.rank - 1));
    Index length = longest_side(interior, levels, smaller(wanted, half_of_shared()));
    if (length == 0) length = longest_side(interior, levels, gpu_.shared_bytes);
    if (limits_.overrides.batch > 0) return smaller<Index>(length, limits_.overrides.batch);

    // A short rim is shared among all the multiprocessors, or the interior would wait for it.
    const Index share = 2 * (domain_.extent.x + domain_.extent.y) / gpu_.multiprocessors;
    return domain_.rank == 2 ? smaller(length, larger(share, gpu_tuning::least_rim_length))
                             : length;
  }

  // Two blocks fit a multiprocessor with this much each, so one can work while the other loads.
  std::size_t half_of_shared() const { return gpu_.shared_bytes / 2 - 1024; }

  // The tiles fill the GPU a whole number of times, so that it does not end half idle.
  Index strip_length(const StripFacts& facts, const Box& interior, Point tile,
                     Index longest) const {
    const int axis = domain_.rank - 1;
    if (limits_.overrides.tile[axis] > 0) return limits_.overrides.tile[axis];
    const Index length =
        smaller(interior.size()[axis], band_slices(domain_, limits_.shift, facts.shape.levels));
    const Index strips =
        strip_count(domain_, interior, facts.shape, tile.with(axis, interior.size()[axis]));
    const Index at_once = facts.resident_tiles(domain_.rank);
    const Index waves = div_up(strips * div_up(length, longest), at_once);
    return div_up(length, larger<Index>(waves * at_once / strips, 1));
  }

  const Program& program_;
  const PlanLimits& limits_;
  const Domain& domain_;
  const GpuFacts& gpu_;
  gpu_tuning::GpuCosts costs_;
};

}  // namespace

std::vector<Schedule> candidates_on(const GpuFacts& gpu, const Program& program,
                                    const PlanLimits& limits, int most_levels) {
  if (limits.splits) return volume_candidates(gpu, program, limits, most_levels);
  std::vector<Schedule> all = GpuPlanner(gpu, program, limits, most_levels).candidates;
  if (program.kernels.gpu.layout == nullptr && suits_volume_kernels(gpu, program)) {
    std::ranges::copy(volume_candidates(gpu, program, limits, most_levels),
                      std::back_inserter(all));
  }
  return all;
}

// The best passes for as long as they fit, then the best for the steps that are left.
Plan plan_on(const GpuFacts& gpu, const Program& program, const PlanLimits& limits,
             std::int64_t steps) {
  Plan plan;
  const int stages = program.domain.stages;
  for (std::int64_t left = steps * stages; left > 0; left %= plan.back().levels) {
    const int most_levels = limits.most_levels(program.domain, left / stages);
    plan.push_back(limits.choose(most_levels,
                                 [&] { return candidates_on(gpu, program, limits, most_levels); }));
    plan.back().passes = left / plan.back().levels;
  }
  return plan;
}

}  // namespace pskel::detail
