// Classic runs on the GPU: whole, in tiles, or shared with the CPU.
#include <algorithm>
#include <cmath>

#include "classic/checks.hpp"
#include "classic/cpu_runs.hpp"
#include "classic/window.hpp"
#include "engines/boxes.hpp"
#include "runtime/text.hpp"
#include "skeletons/choice.hpp"

namespace pskel::detail::classic {
namespace {

// Enough to pay for a tile's copies.
constexpr std::size_t wanted_visit_steps = 64;

Box whole_of(const Job& job) { return {{}, job.input.extent}; }

void with_gpu(const Job& job, const GpuKernel& kernel,
              const std::function<void(GpuSession&, const Pair&)>& take_steps) {
  require_gpu_for(kernel, job.rank);
  with_grids(job, [&](const Pair& grids) {
    require_separate_grids(grids[0], grids[1], job.reach);
    GpuSession session(job, kernel);
    for (const Handle& grid : grids) {
      if (const auto memory = find_memory(grid.host.block)) memory->cells.pin_if_large();
    }
    take_steps(session, grids);
    session.finish();
  });
}

// The cells of the largest tile with its halo.
Index window_cells(const Job& job, Point tile, std::size_t steps) {
  const Point extent = job.input.extent;
  const Point halo = reached_from({}, job, steps).end;
  return Box{{}, tile + halo * 2}.within({{}, extent}).size().volume();
}

std::size_t window_bytes(const Job& job, Point tile, std::size_t steps) {
  return 2 * window_cells(job, tile, steps) * job.input.cell_bytes;
}

// Halves the tile along the axes that are free, slowest first, until it fits the GPU.
Point fitted(const Job& job, Point tile, Point is_free, std::size_t steps) {
  const std::size_t room = gpu_room({}, {window_bytes(job, tile, steps), 0});
  for (int axis = 2; axis >= 0; --axis) {
    while (is_free[axis] != 0 && tile[axis] > 1 && window_bytes(job, tile, steps) > room) {
      tile = tile.with(axis, div_up(tile[axis], 2));
    }
  }
  if (window_bytes(job, tile, steps) > room) {
    refuse_for_room({}, window_bytes(job, tile, steps), room);
  }
  return tile;
}

// Each tile of `cells` visits the GPU for so many steps from `first`. The results go to `to`.
void visit_tiles(Window& window, const Job& job, const Tiles& tiles, std::size_t first,
                 std::size_t steps, const Pair& from, const Pair& to) {
  for (Index number = 0; number < tiles.count(); ++number) {
    const Box owned = tiles[number];
    window.load(from, reached_from(owned, job, steps));
    for (std::size_t done = 0; done < steps; ++done) {
      window.take_step(first + done, reached_from(owned, job, steps - 1 - done));
    }

    // The grid that the last step wrote comes home last, in case the two are one.
    const std::size_t last_read = (first + steps - 1) % 2;
    const bool is_in_place = &from == &to;
    if (steps > 1 || !is_in_place) window.fetch(to, last_read, owned);
    window.fetch(to, 1 - last_read, owned);
  }
}

void visit_in_place(GpuSession& session, const Job& job, const Pair& grids, Point tile,
                    std::size_t visit_steps) {
  Window window(session, job, window_cells(job, tile, visit_steps));
  for (std::size_t step = 0; step < job.steps; step += visit_steps) {
    visit_tiles(window, job, {whole_of(job), tile}, step, visit_steps, grids, grids);
  }
  wait_for(session.transfers.stream);
}

// A tile that came home after several steps would spoil its neighbours' halos. So they go back and
// forth between the grids and a second pair.
void visit_by_turns(GpuSession& session, const Job& job, const Pair& grids, Point tile,
                    std::size_t visit_steps) {
  Window window(session, job, window_cells(job, tile, visit_steps));
  std::array scratch{ScratchGrid(job.input), ScratchGrid(job.input)};
  for (ScratchGrid& grid : scratch) grid.pin();
  Pair from = grids;
  Pair to{scratch[0].handle(), scratch[1].handle()};
  for (std::size_t step = 0; step < job.steps; step += visit_steps) {
    visit_tiles(window, job, {whole_of(job), tile}, step, smaller(visit_steps, job.steps - step),
                from, to);
    std::swap(from, to);
  }
  wait_for(session.transfers.stream);
  if (from[0].host.first == grids[0].host.first) return;
  for (const std::size_t side : {1 - job.steps % 2, job.steps % 2}) {
    copy_on_host(grids[side], from[side]);
  }
}

// After each step, the two devices trade the cells that the other's next step reaches.
void share_resident(GpuSession& session, const Job& job, const Pair& grids, const Box& on_gpu,
                    const Box& on_cpu, const std::function<void(std::size_t)>& step_on_cpu) {
  const Box stored = reached_from(on_gpu, job, 1);
  Window window(session, job, stored.size().volume());
  window.load(grids, stored);
  wait_for(session.transfers.stream);
  for (std::size_t step = 0; step < job.steps; ++step) {
    window.take_step(step, on_gpu);
    step_on_cpu(step);
    window.fetch(grids, 1 - step % 2, on_gpu.within(reached_from(on_cpu, job, 1)));
    window.send(grids, 1 - step % 2, on_cpu.within(stored));
    wait_for(session.transfers.stream);
  }
  if (job.steps > 1) window.fetch(grids, 1 - job.steps % 2, on_gpu);
  window.fetch(grids, job.steps % 2, on_gpu);
  wait_for(session.transfers.stream);
}

}  // namespace

void run_on_gpu(const Job& job, const GpuKernel& kernel) {
  with_gpu(job, kernel, [&](GpuSession& session, const Pair& grids) {
    visit_in_place(session, job, grids, fitted(job, job.input.extent, {}, job.steps), job.steps);
  });
}

void run_in_tiles(const Job& job, const GpuKernel& kernel, TileSize size) {
  const Point extent = job.input.extent;
  const Point asked = job.rank == 3 ? checked_point(size.depth, size.width, size.height)
                                    : checked_point(size.width, job.rank > 1 ? size.height : 0, 0);
  Point tile;
  Point is_free;
  for (int axis = 0; axis < 3; ++axis) {
    tile = tile.with(axis, asked[axis] > 0 ? smaller(asked[axis], extent[axis]) : extent[axis]);
    is_free = is_free.with(axis, asked[axis] == 0 ? 1 : 0);
  }
  with_gpu(job, kernel, [&](GpuSession& session, const Pair& grids) {
    // If the count is ours to choose, the halo stays a small part of a tile. Several steps a visit
    // compute a halo's cells twice, which would spoil whatever else the kernel writes.
    const Point thinnest = fitted(job, tile, is_free, 1);
    const std::size_t affordable = thinnest[job.rank - 1] / 8 / larger<std::size_t>(job.reach, 1);
    const std::size_t most = has_cells_on_gpu() ? 1 : wanted_visit_steps;
    const std::size_t chosen = std::clamp<std::size_t>(affordable, 1, most);
    const std::size_t steps = smaller(size.steps > 0 ? size.steps : chosen, job.steps);
    tile = fitted(job, tile, is_free, steps);
    if (tile == extent) return visit_in_place(session, job, grids, tile, job.steps);
    (steps == 1 ? visit_in_place : visit_by_turns)(session, job, grids, tile, steps);
  });
}

void run_partitioned(const Job& job, const CpuKernel& on_cpu, const GpuKernel& on_gpu,
                     double gpu_share, std::size_t threads) {
  if (std::isnan(gpu_share) || gpu_share < 0 || gpu_share > 1) {
    throw Error(text("the GPU's share must be from 0 to 1, not ", gpu_share));
  }
  const int team = threads_for(threads);
  if (gpu_share > 0) require_gpu_for(on_gpu, job.rank);
  const int axis = job.rank - 1;
  const Index length = job.input.extent[axis];
  const Index cut = std::llround(gpu_share * static_cast<double>(length));
  if (cut == 0) return run_on_threads(job, on_cpu, threads);
  if (cut == length) return run_in_tiles(job, on_gpu, {});

  const Box first = whole_of(job).with(axis, 0, cut);
  const Box rest = whole_of(job).with(axis, cut, length);
  with_gpu(job, on_gpu, [&](GpuSession& session, const Pair& grids) {
    const auto step_on_cpu = [&](std::size_t step) {
      step_on_threads(on_cpu, step_of(job, grids, step, rest), team);
    };
    const Point tile = fitted(job, first.size(), {1, 1, 1}, 1);
    if (tile == first.size()) return share_resident(session, job, grids, first, rest, step_on_cpu);

    Window window(session, job, window_cells(job, tile, 1));
    for (std::size_t step = 0; step < job.steps; ++step) {
      visit_tiles(window, job, {first, tile}, step, 1, grids, grids);
      wait_for(session.transfers.stream);
      step_on_cpu(step);
    }
  });
}

}  // namespace pskel::detail::classic
