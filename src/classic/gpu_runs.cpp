// Classic runs on the GPU: whole, in tiles, or shared with the CPU.
#include <algorithm>
#include <cmath>

#include "classic/checks.hpp"
#include "classic/window.hpp"
#include "planning/choice.hpp"
#include "planning/tuning.hpp"
#include "runtime/text.hpp"

namespace pskel::detail::classic {
namespace {

Box whole_of(const Call& call) { return {{}, call.input.extent}; }

void with_gpu(const Call& call, const GpuKernel& kernel,
              const std::function<void(GpuSession&, const Pair&)>& take_steps) {
  require_gpu_for(kernel, call.rank);
  with_grids(call, [&](const Pair& grids) {
    require_separate_grids(grids[0], grids[1], call.reach);
    GpuSession session(call, kernel);
    for (const Handle& grid : grids) {
      if (const auto memory = find_memory(grid.host.block)) memory->cells.pin_if_large();
    }
    take_steps(session, grids);
    session.finish();
  });
}

// The cells of the largest tile with its halo.
Index window_cells(const Call& call, Point tile, std::size_t steps) {
  const Point extent = call.input.extent;
  const Point halo = reached_from({}, call, steps).end;
  return Box{{}, tile + halo * 2}.within({{}, extent}).size().volume();
}

std::size_t window_bytes(const Call& call, Point tile, std::size_t steps) {
  return TurningGrids::bytes({{call.input.cell_bytes}}, window_cells(call, tile, steps));
}

// Halves the tile along the axes that are free, slowest first, until it fits the GPU.
Point fitted(const Call& call, Point tile, Point is_free, std::size_t steps) {
  const std::size_t room = gpu_room({}, {window_bytes(call, tile, steps), 0});
  for (int axis = 2; axis >= 0; --axis) {
    while (is_free[axis] != 0 && tile[axis] > 1 && window_bytes(call, tile, steps) > room) {
      tile = tile.with(axis, div_up(tile[axis], 2));
    }
  }
  if (window_bytes(call, tile, steps) > room) {
    refuse_for_room({}, window_bytes(call, tile, steps), room);
  }
  return tile;
}

// Each tile of `cells` visits the GPU for so many steps from `first`. The results go to `to`.
void visit_tiles(Window& window, const Call& call, const Tiling& tiles, std::size_t first,
                 std::size_t steps, const Pair& from, const Pair& to) {
  for (Index number = 0; number < tiles.count(); ++number) {
    const Box owned = tiles[number];
    window.load(from, reached_from(owned, call, steps));
    for (std::size_t done = 0; done < steps; ++done) {
      window.take_step(first + done, reached_from(owned, call, steps - 1 - done));
    }

    // The grid that the last step wrote comes home last, in case the two are one.
    const std::size_t last_read = (first + steps - 1) % 2;
    const bool is_in_place = &from == &to;
    if (steps > 1 || !is_in_place) window.fetch(to, last_read, owned);
    window.fetch(to, 1 - last_read, owned);
  }
}

void visit_in_place(GpuSession& session, const Call& call, const Pair& grids, Point tile,
                    std::size_t visit_steps) {
  Window window(session, call, window_cells(call, tile, visit_steps));
  for (std::size_t step = 0; step < call.steps; step += visit_steps) {
    visit_tiles(window, call, {whole_of(call), tile}, step, visit_steps, grids, grids);
  }
  wait_for(session.transfers.stream);
}

// A tile that came home after several steps would spoil its neighbours' halos. So they go back and
// forth between the grids and a second pair.
void visit_by_turns(GpuSession& session, const Call& call, const Pair& grids, Point tile,
                    std::size_t visit_steps) {
  Window window(session, call, window_cells(call, tile, visit_steps));
  std::array scratch{ScratchGrid(call.input), ScratchGrid(call.input)};
  for (ScratchGrid& grid : scratch) grid.pin();
  Pair from = grids;
  Pair to{scratch[0].handle(), scratch[1].handle()};
  for (std::size_t step = 0; step < call.steps; step += visit_steps) {
    visit_tiles(window, call, {whole_of(call), tile}, step, smaller(visit_steps, call.steps - step),
                from, to);
    std::swap(from, to);
  }
  wait_for(session.transfers.stream);
  if (from[0].host.first == grids[0].host.first) return;
  for (const std::size_t side : {1 - call.steps % 2, call.steps % 2}) {
    copy_on_host(grids[side], from[side]);
  }
}

// After each step, the two devices trade the cells that the other's next step reaches.
void share_resident(GpuSession& session, const Call& call, const Pair& grids, const Box& on_gpu,
                    const Box& on_cpu, const std::function<void(std::size_t)>& step_on_cpu) {
  const Box stored = reached_from(on_gpu, call, 1);
  Window window(session, call, stored.size().volume());
  window.load(grids, stored);
  wait_for(session.transfers.stream);
  for (std::size_t step = 0; step < call.steps; ++step) {
    window.take_step(step, on_gpu);
    step_on_cpu(step);
    window.fetch(grids, 1 - step % 2, on_gpu.within(reached_from(on_cpu, call, 1)));
    window.send(grids, 1 - step % 2, on_cpu.within(stored));
    wait_for(session.transfers.stream);
  }
  if (call.steps > 1) window.fetch(grids, 1 - call.steps % 2, on_gpu);
  window.fetch(grids, call.steps % 2, on_gpu);
  wait_for(session.transfers.stream);
}

}  // namespace

void run_on_gpu(const Call& call, const GpuKernel& kernel) {
  with_gpu(call, kernel, [&](GpuSession& session, const Pair& grids) {
    visit_in_place(session, call, grids, fitted(call, call.input.extent, {}, call.steps),
                   call.steps);
  });
}

void run_in_tiles(const Call& call, const GpuKernel& kernel, TileSize size) {
  const Point extent = call.input.extent;
  const Point asked = call.rank == 3
                          ? checked_point(size.depth, size.width, size.height)
                          : checked_point(size.width, call.rank > 1 ? size.height : 0, 0);
  Point tile;
  Point is_free;
  for (int axis = 0; axis < 3; ++axis) {
    tile = tile.with(axis, asked[axis] > 0 ? smaller(asked[axis], extent[axis]) : extent[axis]);
    is_free = is_free.with(axis, asked[axis] == 0 ? 1 : 0);
  }
  with_gpu(call, kernel, [&](GpuSession& session, const Pair& grids) {
    // If the count is ours to choose, the halo stays a small part of a tile. Several steps a visit
    // compute a halo's cells twice, which would spoil whatever else the kernel writes.
    const Point thinnest = fitted(call, tile, is_free, 1);
    const std::size_t affordable = thinnest[call.rank - 1] / tuning::classic_halos_in_a_tile /
                                   larger<std::size_t>(call.reach, 1);
    const std::size_t most = has_cells_on_gpu() ? 1 : tuning::classic_visit_steps;
    const std::size_t chosen = std::clamp<std::size_t>(affordable, 1, most);
    const std::size_t steps = smaller(size.steps > 0 ? size.steps : chosen, call.steps);
    tile = fitted(call, tile, is_free, steps);
    if (tile == extent) return visit_in_place(session, call, grids, tile, call.steps);
    (steps == 1 ? visit_in_place : visit_by_turns)(session, call, grids, tile, steps);
  });
}

void run_partitioned(const Call& call, const CpuKernel& on_cpu, const GpuKernel& on_gpu,
                     double gpu_share, std::size_t threads) {
  if (std::isnan(gpu_share) || gpu_share < 0 || gpu_share > 1) {
    throw Error(text("the GPU's share must be from 0 to 1, not ", gpu_share));
  }
  const int team = threads_for(threads);
  if (gpu_share > 0) require_gpu_for(on_gpu, call.rank);
  const int axis = call.rank - 1;
  const Index length = call.input.extent[axis];
  const Index cut = std::llround(gpu_share * static_cast<double>(length));
  if (cut == 0) return run_on_threads(call, on_cpu, threads);
  if (cut == length) return run_in_tiles(call, on_gpu, {});

  const Box first = whole_of(call).with(axis, 0, cut);
  const Box rest = whole_of(call).with(axis, cut, length);
  with_gpu(call, on_gpu, [&](GpuSession& session, const Pair& grids) {
    const auto step_on_cpu = [&](std::size_t step) {
      step_on_threads(on_cpu, step_of(call, grids, step, rest), team);
    };
    const Point tile = fitted(call, first.size(), {1, 1, 1}, 1);
    if (tile == first.size()) return share_resident(session, call, grids, first, rest, step_on_cpu);

    Window window(session, call, window_cells(call, tile, 1));
    for (std::size_t step = 0; step < call.steps; ++step) {
      visit_tiles(window, call, {first, tile}, step, 1, grids, grids);
      wait_for(session.transfers.stream);
      step_on_cpu(step);
    }
  });
}

}  // namespace pskel::detail::classic
