// Chooses the CPU's engine, levels and tile.
#include "planning/plans.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engines/openmp/leaning.hpp"
#include "engines/openmp/ring.hpp"
#include "planning/cpu_tuning.hpp"

namespace pskel::detail {
namespace {

using namespace cpu_tuning;

class CpuPlanner {
 public:
  CpuPlanner(const CpuFacts& cpu, const Program& program, const PlanLimits& limits)
      : program_(program), limits_(limits), domain_(program.domain), cpu_(cpu) {
    const double reads = static_cast<double>(domain_.extent.volume()) *
                         static_cast<double>(larger(domain_.points, 1));
    const double worth = limits_.overrides.engine ? cpu.threads : reads / reads_for_each_thread;
    threads_ = static_cast<int>(larger(1.0, smaller<double>(worth, cpu.threads)));
  }

  std::vector<Schedule> candidates(int most_levels) const {
    // Only the leaning engine can put a leapfrog's words back in order.
    const bool leaps = limits_.splits && program_.kernels.leapfrog.before != 0;
    std::vector<Schedule> schedules{leaps ? leaning_schedule(1) : rows_schedule()};
    if (most_levels < 2 || domain_.radius > most_fused_radius) return schedules;
    int last_levels = 1;
    for (const int listed : fused_levels) {
      const int levels = smaller(domain_.whole_steps(listed), most_levels);
      if (std::exchange(last_levels, levels) == levels) continue;
      if (may_take_rings()) add_rings(schedules, levels);
      if (may_lean()) add_leaning(schedules, levels);
    }
    return schedules;
  }

 private:
  void add_rings(std::vector<Schedule>& schedules, int levels) const {
    for (const Index bytes : row_bytes) {
      const Schedule schedule = rings_schedule(levels, bytes);
      const bool is_new =
          schedule.levels != schedules.back().levels || schedule.tile != schedules.back().tile;
      if (is_new && (ring_bytes(schedule) <= ring_budget() || limits_.overrides.engine))
        schedules.push_back(schedule);
    }
  }

  // Split rows and pipelines know no seam, and a stage in place would not pass its other words on.
  bool may_take_rings() const {
    if (domain_.rank == 3 && program_.has_pipeline()) return false;
    return !limits_.splits || (domain_.rank == 2 && !program_.kernels.is_in_place);
  }

  // In 2D a ring of single numbers stays in a nearer cache, and repeats little work.
  bool may_lean() const {
    const bool is_asked = limits_.overrides.engine == EngineKind::leaning;
    return domain_.rank == 3 || (domain_.rank == 2 && (limits_.splits || is_asked));
  }

  void add_leaning(std::vector<Schedule>& schedules, int levels) const {
    const Schedule schedule = leaning_schedule(levels);
    const Lean lean(program_);
    const Index narrowest = smaller(least_band(lean), domain_.extent[lean.band_axis]);
    if (widest_band(lean, schedule) >= narrowest || limits_.overrides.engine) {
      schedules.push_back(schedule);
    }
  }

  // Costs are for one cell, in units of a five-point update in the first cache.
  double update_cost() const {
    const bool is_scalar = !limits_.splits && program_.cells.grid() > largest_vector_cell_bytes;
    return larger(1.0, static_cast<double>(program_.reads.points) / 5) *
           (is_scalar ? scalar_cost : 1);
  }

  double memory_cost() const {
    const auto cell_bytes = static_cast<double>(program_.cells.moved());
    const bool cached = cell_bytes * static_cast<double>(domain_.extent.volume()) <=
                        static_cast<double>(threads_ * cache_budget());
    return cached ? cached_step_cost : memory_step_cost(threads_ * cpu_.processes);
  }

  double width_cost(Index width) const {
    const auto bytes = static_cast<Index>(program_.cells.read()) * width;
    if (domain_.rank > 1 && !cpu_.is_amd && !limits_.splits && bytes > widest_row_bytes)
      return wide_row_cost;
    return domain_.rank == 3 && width < domain_.extent.x ? cut_row_cost : 1;
  }

  std::size_t ring_bytes(const Schedule& schedule) const {
    return RingLayout(program_, schedule).bytes();
  }

  std::size_t cache_budget() const { return smaller(cpu_.level2_bytes, most_cache_bytes); }

  std::size_t ring_budget() const {
    return cache_budget() / 4 * ring_quarters.at(domain_.rank - 1);
  }

  Schedule blank(EngineKind engine) const {
    const Overrides& asked = limits_.overrides;
    return {
        .engine = engine,
        .vector_bits = smaller(asked.vector_bits > 0 ? asked.vector_bits : 512, cpu_.vector_bits),
        .rows_together = asked.pairs_rows.value_or(cpu_.is_amd || domain_.rank == 2)
                             ? program_.kernels.rows_together
                             : 1};
  }

  double rings_cost(const Schedule& schedule) const {
    const double row_cost = row_overhead_cells / static_cast<double>(schedule.tile.x);
    const double pass_cost = unhidden_share * memory_cost() + ring_pass_cost;
    const auto repeated = [&](int levels) {
      return overlap(domain_, schedule.tile, ring_halo(program_, levels));
    };
    return (update_cost() + row_cost) * width_cost(schedule.tile.x) *
               repeated(schedule.levels - 1) +
           pass_cost * repeated(schedule.levels) / schedule.levels;
  }

  Point leaning_tiles(const Lean& lean, const Schedule& schedule) const {
    return lean.tiling({{}, domain_.extent + lean.lag * (schedule.levels - 1)}, schedule).counts;
  }

  // Then the rows that a band leans over come from another thread's cache, and not from memory.
  bool is_long_pipeline(const Lean& lean) const {
    return lean.band_axis == 1 && threads_ >= long_pipeline_threads;
  }

  // Of taking a cell from the third cache.
  double leaning_level_cost() const {
    const double cost = leaning_level_share * memory_cost();
    return domain_.rank == 3 && !limits_.splits ? smaller(cost, most_unsplit_level_cost) : cost;
  }

  // A band reads again the cells that it leans over. Threads stand idle until the fronts before
  // theirs have started, and if the bands do not go round.
  double leaning_cost(const Schedule& schedule) const {
    const Lean lean(program_);
    const Point tiles = leaning_tiles(lean, schedule);
    const auto bands = static_cast<double>(tiles[lean.band_axis]);
    const auto fronts = static_cast<double>(tiles[lean.front_axis]);
    const double turns =
        std::ceil(bands / threads_) * fronts + (schedule.threads - 1.0) / schedule.levels;
    const double row_cost =
        row_overhead_cells * leaning_row_share / static_cast<double>(schedule.tile.x);
    double level_cost = update_cost() + row_cost + leaning_level_cost();
    double reading = lean.rereading(domain_, schedule);
    if (is_long_pipeline(lean)) {
      level_cost *= 1 + static_cast<double>(lean.lag.y) / static_cast<double>(schedule.tile.y);
      reading = 1 + (reading - 1) / threads_;
    }
    return (level_cost + memory_cost() * reading / schedule.levels) * turns * threads_ /
           (bands * fronts);
  }

  Schedule completed(Schedule schedule) const {
    if (limits_.overrides.tile.x > 0) schedule.tile = limits_.overrides.tile;
    if (limits_.overrides.batch > 0) schedule.batch = limits_.overrides.batch;
    const Lean lean(program_);
    const Index shares = schedule.engine == EngineKind::leaning
                             ? leaning_tiles(lean, schedule)[lean.band_axis]
                             : Tiling(domain_.whole(), schedule.tile).count();
    schedule.threads = static_cast<int>(smaller<Index>(threads_, shares));
    schedule.cost = schedule.engine == EngineKind::rings     ? rings_cost(schedule)
                    : schedule.engine == EngineKind::leaning ? leaning_cost(schedule)
                                                             : update_cost() + memory_cost();
    if (schedule.engine == EngineKind::rings && limits_.splits) schedule.cost *= split_ring_cost;
    const double own_cells = static_cast<double>(domain_.extent.volume()) / schedule.threads;
    schedule.cost += meeting_cost(schedule.threads) / (own_cells * schedule.levels);
    if (schedule.levels > 1) schedule.cost *= least_fused_gain;
    return schedule;
  }

  // Whole rows where they are short enough, since memory streams best in long stretches.
  Schedule rows_schedule() const {
    const Point extent = domain_.extent;
    const Index cells = smaller(cells_in_step_tile, div_up(extent.volume(), threads_));
    Schedule schedule = blank(EngineKind::rows);
    Point& tile = schedule.tile;
    tile.x = even_length(extent.x, cells);
    tile.y = even_length(extent.y, cells / tile.x);
    tile.z = even_length(extent.z, cells / (tile.x * tile.y));

    // Where the planes under the mask overflow the cache, take a band of rows through many planes.
    const auto row_bytes = static_cast<Index>(program_.cells.grid()) * tile.x;
    const Index rows =
        static_cast<Index>(cache_budget() / 2) / (row_bytes * (program_.halo(2).z + 1));
    if (domain_.rank == 3 && rows < extent.y) {
      tile.y = even_length(extent.y, smaller(tile.y, std::clamp(rows, band_rows / 2, band_rows)));
      const Index bands = Tiling(domain_.whole(), tile.with(2, extent.z)).count();
      tile.z = div_up(extent.z, div_up(threads_ * tiles_for_each_thread, bands));
    }
    if (domain_.rank > 1 && program_.has_pipeline()) {
      const Point block = pipeline_block.at(domain_.rank - 1);
      tile.y = even_length(extent.y, domain_.rank == 3 ? block.y : larger(tile.y, block.y));
      tile.z = even_length(extent.z, larger(tile.z, block.z));
    }
    return completed(schedule);
  }

  static Index least_band(const Lean& lean) {
    return larger(least_band_cells.at(lean.band_axis), lean.lag[lean.band_axis]);
  }

  // The cells between a band's front and its last level must stay in the cache.
  Index widest_band(const Lean& lean, const Schedule& schedule) const {
    const bool is_in_place = limits_.splits && program_.kernels.is_in_place;
    const std::size_t cell_bytes = is_in_place ? program_.cells.read() : program_.cells.moved();
    const Index slices = (schedule.levels + 1) * lean.lag[lean.front_axis] + schedule.batch;
    const Index across = domain_.extent.with(lean.front_axis, 1).with(lean.band_axis, 1).volume();
    return static_cast<Index>(leaning_bytes / cell_bytes) / across / slices -
           lean.lag[lean.band_axis];
  }

  // Each thread gets as many bands as the others.
  Schedule leaning_schedule(int levels) const {
    const Lean lean(program_);
    const int axis = lean.band_axis;
    Schedule schedule = blank(EngineKind::leaning);
    schedule.levels = levels;
    schedule.batch = axis == 0                ? leaning_batch_rows
                     : is_long_pipeline(lean) ? leaning_batch_planes(lean.lag.z)
                                              : 1;
    if (program_.has_pipeline())
      schedule.batch = static_cast<int>(pipeline_block.at(domain_.rank - 1)[lean.front_axis]);
    const Index least = least_band(lean);
    const Index widest =
        larger(smaller(widest_band(lean, schedule), most_band_cells.at(axis)), least);
    const Index length = domain_.extent[axis] + lean.lag[axis] * levels;
    const Index band = larger(div_up(length, align_up(div_up(length, widest), threads_)), least);
    schedule.tile = domain_.extent.with(axis, axis == 0 ? align_up(band, 16) : band);
    return completed(schedule);
  }

  Schedule rings_schedule(int levels, Index bytes) const {
    const Point extent = domain_.extent;
    const auto cell_bytes = static_cast<Index>(program_.cells.read());
    const Index width = limits_.splits ? bytes * split_row_share / cell_bytes : bytes / cell_bytes;
    Schedule schedule = blank(EngineKind::rings);
    schedule.levels = levels;
    schedule.tile = {align_up(even_length(extent.x, larger<Index>(width, 16)), 16), 1, 1};
    schedule.batch = domain_.rank == 2 ? batch_rows : 1;
    if (domain_.rank == 1) return completed(schedule);

    // A 3D tile is as tall as its rings can be and still fit the cache.
    if (domain_.rank == 3) {
      schedule.tile.y = smaller<Index>(extent.y, most_tile_rows);
      while (schedule.tile.y > 1 && ring_bytes(schedule) > ring_budget()) --schedule.tile.y;
      schedule.tile.y = even_length(extent.y, schedule.tile.y);
    }

    // Along the last axis, cut only as often as it takes to keep every thread busy to the end.
    const int axis = domain_.rank - 1;
    schedule.tile = schedule.tile.with(axis, extent[axis]);
    const Index columns = Tiling(domain_.whole(), schedule.tile).count();
    const Index shortest = least_tile_halos * larger<Index>(program_.halo(levels)[axis], 1);
    const Index at_least = div_up(threads_, columns);
    const Index wanted = threads_ == 1 ? 1 : div_up(threads_ * tiles_for_each_thread, columns);
    const Index cuts =
        larger(at_least, align_down(smaller(wanted, extent[axis] / shortest), at_least));
    schedule.tile = schedule.tile.with(axis, div_up(extent[axis], cuts));
    return completed(schedule);
  }

  const Program& program_;
  const PlanLimits& limits_;
  const Domain& domain_;
  const CpuFacts& cpu_;
  int threads_;
};

}  // namespace

std::vector<Schedule> candidates_on(const CpuFacts& cpu, const Program& program,
                                    const PlanLimits& limits, int most_levels) {
  return CpuPlanner(cpu, program, limits).candidates(most_levels);
}

// The passes get nearly equal levels, so that no short pass is left over at the end.
Plan plan_on(const CpuFacts& cpu, const Program& program, const PlanLimits& limits,
             std::int64_t steps) {
  const int stages = program.domain.stages;
  const int most_levels = limits.most_levels(program.domain, steps);
  Schedule schedule =
      limits.choose(most_levels, [&] { return candidates_on(cpu, program, limits, most_levels); });
  if (schedule.levels == 1) {
    schedule.passes = steps * stages;
    return {schedule};
  }
  const std::int64_t passes = div_up(steps, schedule.levels / stages);
  const std::int64_t longer = steps % passes;
  schedule.levels = static_cast<int>(steps / passes) * stages;
  schedule.passes = passes - longer;
  if (longer == 0) return {schedule};
  Plan plan{schedule, schedule};
  plan.front().levels += stages;
  plan.front().passes = longer;
  return plan;
}

}  // namespace pskel::detail
