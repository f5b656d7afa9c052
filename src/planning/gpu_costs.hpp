// Estimates of how long a pass takes on a GPU, in cycles. The functor's own work is unknown, so
// its mask stands for it.
#pragma once

#include <cmath>

#include "engines/cuda/layouts.hpp"
#include "engines/plan.hpp"
#include "planning/facts.hpp"
#include "planning/gpu_tuning.hpp"
#include "planning/plans.hpp"

namespace pskel::detail::gpu_tuning {

class GpuCosts {
 public:
  GpuCosts(const Program& program, const GpuFacts& gpu)
      : program_(program),
        domain_(program.domain),
        multiprocessors_(gpu.multiprocessors),
        shared_bytes_(gpu.shared_bytes),
        cells_(volume_of(domain_.extent)),
        words_(std::ceil(static_cast<double>(program.cells.grid()) / 4)),
        instructions_(larger(domain_.points, 1) * smaller(words_, 2.0) + 2 * (words_ - 1)) {}

  double direct() const {
    const double work =
        cells_ * (instructions_ + direct_overhead) / (multiprocessors_ * lanes_a_cycle);
    return larger(launch_cycles, start_cycles + larger(work, memory(cells_, cells_)));
  }

  double tiles(Point tile, int levels) const {
    return larger(launch_cycles, start_cycles + tile_work({}, tile, levels));
  }

  double strips(const StripFacts& kernel, const Schedule& schedule) const {
    const StripShape& shape = kernel.shape;
    const Box interior = strip_interior(domain_, shape);
    const auto count = static_cast<double>(strip_count(domain_, interior, shape, schedule.tile));
    const Point with_halo = schedule.tile + domain_.halo(schedule.levels) * 2;
    const double tile_cells = volume_of(with_halo.with(0, shape.width()));

    // Tiles come in waves, and a wave that does not fill the GPU is bound by latency.
    const double at_once = kernel.resident_tiles(domain_.rank);
    const double busy = larger(count, std::ceil(count / at_once) * at_once * least_wave_share);
    const double work = busy * tile_cells * schedule.levels * (instructions_ + strip_overhead) /
                        (multiprocessors_ * lanes_a_cycle);
    const double traffic = memory((count * tile_cells + cells_) / 2, cells_);
    // Along long tiles, neighbouring warps drift apart, and no longer share their halos in the
    // cache.
    const int axis = domain_.rank - 1;
    const double halos = static_cast<double>(schedule.tile[axis]) /
                         (2 * halo_width(larger(domain_.radius, 1), schedule.levels));
    const double drift = 1 + halos * drift_for_each_halo.at(axis);
    const double spilled = static_cast<double>(kernel.stack_bytes) / stack_bytes_that_halve;
    const double spilling = 1 + spilled * spilled;  // The first few registers cost little.
    const Index rim = schedule.rim_length;
    const double least = interior == domain_.whole() ? launch_cycles : strip_launch_cycles;
    return larger(least, start_cycles + std::hypot(work, traffic) * drift * spilling +
                             tile_work(interior, {rim, rim, rim}, schedule.levels)) +
           mending(schedule.levels, 1);
  }

  // The pass goes in bands of so many planes, with a launch for each.
  double volume(const VolumeFacts& facts, const Schedule& schedule, Index band) const {
    const VolumeKernel& kernel = facts.kernel;
    const Point tile = schedule.tile;
    const auto blocks = static_cast<double>(Tiling(domain_.whole().with(2, 0, band), tile).count());
    const double at_once = facts.resident_blocks;
    const double busy = larger(blocks, std::ceil(blocks / at_once) * at_once * least_wave_share);
    const double cells = busy * volume_of(tile + Point{0, 0, kernel.idle_planes});
    const double share = schedule.is_in_place ? in_place_traffic : 1;
    const double traffic = memory(cells, cells) * share;
    const double work =
        cells * kernel.levels * volume_overhead * words_ / (multiprocessors_ * lanes_a_cycle);
    const double drift = 1 + static_cast<double>(tile.z) * drift_for_each_plane;
    const double launches =
        static_cast<double>(div_up(domain_.extent.z, band) * schedule.levels) / kernel.levels;
    const double slowness = kernel.engine == EngineKind::direct
                                ? 1
                                : streaming_gain * (1 + static_cast<double>(facts.stack_bytes) /
                                                            stack_bytes_that_halve / 2);
    return launches *
               larger(launch_cycles, start_cycles + std::hypot(work, traffic) * drift * slowness) +
           (kernel.levels > domain_.stages ? mending(kernel.levels, launches) : 0);
  }

 private:
  static double volume_of(Point size) {
    return static_cast<double>(size.x) * static_cast<double>(size.y) * static_cast<double>(size.z);
  }

  double memory(double cells_read, double cells_written) const {
    const auto cell_bytes = static_cast<double>(program_.cells.grid());
    const double read_bytes = static_cast<double>(program_.cells.read());
    const bool is_cached = cells_ * (read_bytes + cell_bytes) <= cached_bytes * multiprocessors_;
    return (cells_read * read_bytes + cells_written * cell_bytes) /
           (multiprocessors_ * (is_cached ? cache_bytes_a_cycle : memory_bytes_a_cycle));
  }

  double work_of_one(const Box& cells, Point tile, int levels) const {
    const double frame = volume_of(frame_size(domain_, cells, tile, levels));
    const double typical = volume_of(frame_size(domain_, cells, tile, levels / 2));
    return frame * tile_load_overhead * words_ +
           levels * typical * (tile_overhead + tile_read_cost * instructions_);
  }

  // The time to mend the tiles near the sources, as if no two sources were near each other.
  double mending(int levels, double launches) const {
    if (program_.sources == 0) return 0;
    const MendLayout layout =
        mend_layout(program_, domain_, domain_.whole(), levels, shared_bytes_);
    const Tiling& tiles = layout.tiles;
    const double each = overlap(domain_, tiles.tile, layout.reach.size() + Point{1, 1, 1});
    const double count =
        smaller(static_cast<double>(program_.sources) * each, static_cast<double>(tiles.count()));
    const double rounds = std::ceil(count / launches / multiprocessors_);
    const double round = levels * tile_step_cycles +
                         work_of_one(domain_.whole(), tiles.tile, levels) / lanes_a_cycle;
    return launches * (start_cycles + rounds * round);
  }

  // The time that the tile kernel's blocks take, with no launch.
  double tile_work(const Box& interior, Point tile, int levels) const {
    double blocks = 0;
    double work = 0;
    double loaded = 0;
    for_each_box_around(interior, domain_.whole(), [&](const Box& cells) {
      const auto count = static_cast<double>(Tiling(cells, tile).count());
      blocks += count;
      loaded += count * volume_of(frame_size(domain_, cells, tile, levels));
      work += count * work_of_one(cells, tile, levels);
    });
    if (blocks == 0) return 0;
    const double rounds = std::ceil(blocks / multiprocessors_);
    const double latency = std::ceil(rounds / 2) * levels * tile_step_cycles;
    return latency + rounds * work / blocks / lanes_a_cycle +
           memory(loaded, cells_ - volume_of(interior.size())) / 2;
  }

  const Program& program_;
  const Domain& domain_;
  double multiprocessors_;
  std::size_t shared_bytes_;
  double cells_;
  double words_;         // In one cell.
  double instructions_;  // For one cell's update.
};

}  // namespace pskel::detail::gpu_tuning
