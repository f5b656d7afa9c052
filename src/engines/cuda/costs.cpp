#include "engines/cuda/costs.hpp"

#include <cmath>

#include "engines/boxes.hpp"
#include "engines/cuda/layouts.hpp"
#include "engines/cuda/tuning.hpp"

namespace pskel::detail {

using namespace gpu_tuning;

namespace {

double volume_of(Point size) {
  return static_cast<double>(size.x) * static_cast<double>(size.y) * static_cast<double>(size.z);
}

}  // namespace

GpuCosts::GpuCosts(const Problem& problem, const GpuFacts& gpu)
    : problem_(problem),
      domain_(problem.domain),
      multiprocessors_(gpu.multiprocessors),
      cells_(volume_of(domain_.extent)),
      words_(std::ceil(static_cast<double>(problem.cell_bytes()) / 4)),
      instructions_(larger(domain_.points, 1) * smaller(words_, 2.0) + 2 * (words_ - 1)) {}

double GpuCosts::memory(double cells_read, double cells_written) const {
  const auto cell_bytes = static_cast<double>(problem_.cell_bytes());
  const double read_bytes = cell_bytes + static_cast<double>(problem_.field_bytes());
  const bool is_cached = cells_ * (read_bytes + cell_bytes) <= cached_bytes * multiprocessors_;
  return (cells_read * read_bytes + cells_written * cell_bytes) /
         (multiprocessors_ * (is_cached ? cache_bytes_a_cycle : memory_bytes_a_cycle));
}

double GpuCosts::direct() const {
  const double work =
      cells_ * (instructions_ + direct_overhead) / (multiprocessors_ * lanes_a_cycle);
  return larger(launch_cycles, start_cycles + larger(work, memory(cells_, cells_)));
}

// The time that the tile kernel's blocks take, with no launch.
double GpuCosts::tile_work(const Box& interior, Point tile, int depth) const {
  double blocks = 0;
  double work = 0;
  double loaded = 0;
  for_each_box_around(interior, domain_.whole(), [&](const Box& cells) {
    const auto count = static_cast<double>(Tiles(cells, tile).count());
    const double frame = volume_of(frame_size(domain_, cells, tile, depth));
    const double typical = volume_of(frame_size(domain_, cells, tile, depth / 2));
    blocks += count;
    loaded += count * frame;
    work += count * (frame * tile_load_overhead * words_ +
                     depth * typical * (tile_overhead + tile_read_cost * instructions_));
  });
  if (blocks == 0) return 0;
  const double rounds = std::ceil(blocks / multiprocessors_);
  const double latency = std::ceil(rounds / 2) * depth * tile_step_cycles;
  return latency + rounds * work / blocks / lanes_a_cycle +
         memory(loaded, cells_ - volume_of(interior.size())) / 2;
}

double GpuCosts::tiles(Point tile, int depth) const {
  return larger(launch_cycles, start_cycles + tile_work({}, tile, depth));
}

double GpuCosts::strips(const StripFacts& kernel, const Phase& phase) const {
  const StripShape& shape = kernel.shape;
  const Box interior = strip_interior(domain_, shape);
  const auto pieces = static_cast<double>(Tiles(interior, phase.tile).count());
  const Point with_halo = phase.tile + domain_.reach * (2 * Index{phase.depth});
  const double piece_cells = volume_of(with_halo.with(0, shape.width()));

  // Pieces come in waves, and a wave that does not fill the GPU is bound by latency.
  const double at_once = kernel.resident_pieces(domain_.rank);
  const double busy = larger(pieces, std::ceil(pieces / at_once) * at_once * least_wave_share);
  const double work = busy * piece_cells * phase.depth * (instructions_ + strip_overhead) /
                      (multiprocessors_ * lanes_a_cycle);
  const double traffic = memory((pieces * piece_cells + cells_) / 2, cells_);
  // Along a long piece its neighbours drift apart, and no longer share their halos in the cache.
  const int axis = domain_.rank - 1;
  const double halos =
      static_cast<double>(phase.tile[axis]) / (2 * phase.depth * larger(domain_.radius, 1));
  const double drift = 1 + halos * drift_for_each_halo.at(axis);
  const double spilling = 1 + static_cast<double>(kernel.stack_bytes) / stack_bytes_that_halve;
  const Index rim = phase.rim_length;
  return larger(strip_launch_cycles, start_cycles + std::hypot(work, traffic) * drift * spilling +
                                         tile_work(interior, {rim, rim, rim}, phase.depth));
}

}  // namespace pskel::detail
