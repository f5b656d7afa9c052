#include "engines/cuda/layouts.hpp"

#include <bit>

#include "engines/boxes.hpp"
#include "pskel/runtime/allocation.hpp"

namespace pskel::detail {
namespace {

// A periodic axis has no end. This one lies past any fused grid, with room for a halo.
IntPoint narrow(Point point) {
  constexpr Index far = Index{3} << 29;
  const auto along = [&](int axis) {
    return static_cast<int>(larger(-far, smaller(point[axis], far)));
  };
  return {along(0), along(1), along(2)};
}

IntBox narrow(const Box& box) { return {narrow(box.begin), narrow(box.end)}; }

// Rounded up, so that each buffer is aligned for any cell, whatever the one before holds.
Index whole_lines(Index cells) { return align_up(cells, allocation_alignment); }

}  // namespace

DirectLaunch direct_launch(const Domain& domain, const Box& cells, int run, bool whole_blocks) {
  // With a large mask, a warp at a face is slow, and its whole block waits. So those warps get
  // blocks of their own: a 5 x 5 median gained 3%.
  const Index widest_in_plane = domain.points > 9 ? warp_lanes : 128;
  const Index widest = domain.rank == 1 ? direct_threads : domain.rank == 2 ? widest_in_plane : 64;

  // A narrow grid gets narrow, tall blocks, so that few threads fall outside it.
  const auto fit = [](Index extent, Index most) {
    return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(smaller(extent, most))));
  };
  const Index across = whole_blocks && domain.rank == 1 ? widest : fit(cells.size().x, widest);
  const Index down = fit(whole_blocks ? direct_threads : cells.size().y, direct_threads / across);
  const Point threads{across, down, 1};
  const int slowest = domain.rank - 1;
  const Tiles blocks(cells, threads.with(slowest, threads[slowest] * run));
  return {{static_cast<unsigned>(blocks.counts().x), static_cast<unsigned>(blocks.counts().y),
           cells.within(domain.inner)},
          blocks.count(),
          {static_cast<unsigned>(across), static_cast<unsigned>(down), 1}};
}

Box strip_interior(const Domain& domain, const StripShape& shape) {
  const Box groups{{}, domain.extent.with(0, align_down(domain.extent.x, shape.group_cells))};
  return groups.grown((domain.reach * -shape.depth).with(0, -shape.margin(domain.radius)));
}

Box in_whole_groups(const Box& cells, const StripShape& shape) {
  return cells.with(0, align_down(cells.begin.x, shape.group_cells),
                    align_up(cells.end.x, shape.group_cells));
}

std::size_t strip_shared_bytes(const Problem& problem, const StripShape& shape) {
  return problem.domain.rank == 3 ? shape.shared_cells(problem.domain.radius) * problem.cell_bytes()
                                  : 0;
}

Tiling tiling_of(const Box& cells, Point tile) {
  return {narrow(cells), narrow(tile), narrow(Tiles(cells, tile).counts())};
}

Point frame_size(const Domain& domain, const Box& cells, Point tile, int depth) {
  const Point halo = domain.reach * depth;
  const Point room = cells.grown(halo).within(domain.present.grown(domain.reach)).size();
  return Box{{}, tile + halo * 2}.within({{}, room}).size();
}

TileLayout tile_layout(const Domain& domain, const Box& target, const Box& interior, Point tile,
                       int depth) {
  TileLayout layout{.present = narrow(domain.present), .updated = narrow(domain.updated)};
  Tiling* region = layout.regions;
  for_each_box_around(interior, target, [&](const Box& cells) {
    *region = tiling_of(cells, tile);
    layout.block_count += region++->counts.volume();
    const Index frame = whole_lines(frame_size(domain, cells, tile, depth).volume());
    layout.buffer_cells = larger(layout.buffer_cells, static_cast<int>(frame));
  });
  return layout;
}

TileLayout probe_layout(const Domain& domain, int depth) {
  const Index frame = whole_lines(frame_size(domain, domain.whole(), {1, 1, 1}, depth).volume());
  return {.buffer_cells = static_cast<int>(frame),
          .present = narrow(domain.present),
          .updated = narrow(domain.updated)};
}

std::size_t tile_shared_bytes(const Problem& problem, Index frame_cells) {
  return whole_lines(frame_cells) * (2 * problem.cell_bytes() + problem.field_bytes());
}

}  // namespace pskel::detail
