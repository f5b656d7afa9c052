#include "engines/cuda/layouts.hpp"

#include <bit>

#include "pskel/engines/cuda/tuning.hpp"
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

AxisFold fold_of(const Domain& domain, int axis) {
  const auto length = static_cast<int>(domain.extent[axis]);
  const auto end = [&](int face, int first, int outward) {
    const Edge edge = domain.edges[face];
    const int slope = edge.rule == edge::periodic                               ? outward
                      : edge.rule == edge::reflect || edge.rule == edge::mirror ? -outward
                                                                                : 0;
    return AxisFold::End{domain.map(axis, first), slope, edge.is_constant ? face : -1};
  };
  return {length, end(2 * axis, -1, -1), end(2 * axis + 1, length, 1)};
}

Box beyond_constants(const Domain& domain) {
  Box sites = domain.whole();
  for (int axis = 0; axis < 3; ++axis) {
    constexpr Index far = Index{1} << 29;
    sites = sites.with(axis, domain.edges[2 * axis].is_constant ? -1 : -far,
                       domain.edges[2 * axis + 1].is_constant ? domain.extent[axis] : far);
  }
  return sites;
}

// No cell that is updated reads beyond a fixed face. One level gets all else but constants by its
// loads.
Box walls_with_ghosts(const Domain& domain, int levels) {
  constexpr Index far = Index{1} << 40;
  Box walls = domain.present;
  for (int face = 0; face < face_count; ++face) {
    const Edge edge = domain.edges[face];
    if (edge.is_constant || (levels > 1 && edge.rule != edge::fixed)) continue;
    Point& corner = face % 2 == 0 ? walls.begin : walls.end;
    corner = corner.with(face / 2, face % 2 == 0 ? -far : far);
  }
  return walls;
}

unsigned face_work_of(const Domain& domain) {
  unsigned all = 0;
  for (int face = 0; face < face_count; ++face) {
    const Edge edge = domain.edges[face];
    const int axis = face / 2;
    const bool holds_cells = face % 2 == 0 ? domain.updated.begin[axis] > 0
                                           : domain.updated.end[axis] < domain.extent[axis];
    all |= FaceWork::of(face, edge.is_constant                          ? FaceWork::constant
                              : edge.rule == edge::clamp                ? FaceWork::clamp
                              : edge.rule == edge::reflect              ? FaceWork::reflect
                              : edge.rule == edge::mirror               ? FaceWork::mirror
                              : edge.rule == edge::fixed && holds_cells ? FaceWork::fixed
                                                                        : 0);
  }
  return all;
}

Point margins_of(const Domain& domain, const StripShape& shape) {
  return domain.halo(shape.levels).with(0, shape.margin(domain.radius));
}

// See StackLayout::cells.
Box tiled_part(const Domain& domain, const Box& cells, const StripShape& shape) {
  Box tiled = cells;
  for (int axis = 0; axis < 2 && shape.takes_walls; ++axis) {
    const Index margin = domain.is_periodic(axis) ? 0 : margins_of(domain, shape)[axis];
    const Index begin = cells.begin[axis] == 0 ? margin : cells.begin[axis];
    const Index end = cells.end[axis] - (cells.end[axis] == domain.extent[axis] ? margin : 0);
    if (begin < end) tiled = tiled.with(axis, begin, end);
  }
  return tiled;
}

// For tiles of one size, which may lie anywhere.
TileLayout layout_of_any(const Domain& domain, Index side, int levels) {
  const Point frame = frame_size(domain, domain.whole(), {side, side, side}, levels);
  return {.buffer_cells = static_cast<int>(whole_lines(frame.volume())),
          .present = narrow(domain.present),
          .updated = narrow(domain.updated)};
}

}  // namespace

VolumeLayout volume_layout(const Program& program, const Pass& pass, const VolumeKernel& kernel,
                           Index planes) {
  const Domain& domain = pass.domain;
  const Box& target = pass.target;
  const Box inner = program.inner();  // A slab is thinner than the program's grid.
  return {tiling_of(target, widen(kernel.tile).with(2, even_length(target.size().z, planes))),
          static_cast<unsigned>(domain.extent.x * program.cells.grid()),
          static_cast<unsigned>(domain.extent.x * domain.extent.y * program.cells.grid()),
          {fold_of(domain, 0), fold_of(domain, 1), fold_of(domain, 2)},
          narrow(domain.present),
          narrow(domain.updated),
          narrow(Box{inner.begin, inner.end + domain.extent - program.domain.extent}),
          narrow(beyond_constants(domain)),
          narrow(walls_with_ghosts(domain, kernel.levels)),
          false};
}

DirectLaunch direct_launch(const Domain& domain, const Box& cells, int segment, bool whole_blocks) {
  const Index widest = direct_width(domain.rank, domain.points);

  // A narrow grid gets narrow, tall blocks, so that few threads fall outside it.
  const auto fit = [](Index extent, Index most) {
    return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(smaller(extent, most))));
  };
  const Index across = whole_blocks && domain.rank == 1 ? widest : fit(cells.size().x, widest);
  const Index down = fit(whole_blocks ? direct_threads : cells.size().y, direct_threads / across);
  const Point threads{across, down, 1};
  const int slowest = domain.rank - 1;
  const Tiling blocks(cells, threads.with(slowest, threads[slowest] * segment));
  return {{{static_cast<unsigned>(blocks.counts.x), static_cast<unsigned>(blocks.counts.y), 0},
           cells.within(domain.inner)},
          blocks.tile,
          blocks.count(),
          {static_cast<unsigned>(across), static_cast<unsigned>(down), 1}};
}

Box strip_interior(const Domain& domain, const StripShape& shape) {
  const Box groups{{}, domain.extent.with(0, align_down(domain.extent.x, shape.group_cells))};
  const Point margins = margins_of(domain, shape);
  Box cells = groups.grown(Point{} - margins);
  if (!shape.wraps || domain.updated.within(domain.whole()).empty()) return cells;

  // The stack kernel wraps an index once at most, and no wall may run through a lane's square.
  const Point square{shape.lane_cells, shape.lane_rows, 1};
  const Point frame{shape.width(), shape.height(), 1};
  for (int axis = 0; axis < 3; ++axis) {
    const Index extent = domain.extent[axis];
    const bool fits = domain.is_periodic(axis) ||
                      (shape.takes_walls && (extent >= frame[axis] || extent % square[axis] == 0));
    if (fits && extent > margins[axis]) cells = cells.with(axis, 0, extent);
  }
  return cells;
}

StackLayout stack_layout(const Domain& domain, const Box& cells, const StripShape& shape,
                         Point tile, bool is_aligned) {
  Point periods;
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.is_periodic(axis)) periods = periods.with(axis, domain.extent[axis]);
  }
  StackLayout layout{tiling_of(tiled_part(domain, cells, shape), tile),
                     narrow(cells),
                     is_aligned,
                     {fold_of(domain, 0), fold_of(domain, 1), fold_of(domain, 2)},
                     narrow(periods),
                     face_work_of(domain),
                     narrow(domain.updated),
                     narrow(shape.wraps ? domain.updated.within(domain.whole()) : domain.inner)};
  const Box last = widen(layout.tile({layout.tiles.counts.x - 1, 0, 0}));
  const Index width = last.grown(margins_of(domain, shape)).within(domain.present).size().x;
  const auto lanes = static_cast<unsigned>(div_up(width, shape.lane_cells));
  if (is_aligned) layout.last_lanes = smaller<unsigned>(std::bit_ceil(lanes), warp_lanes);
  const IntPoint counts = layout.tiles.counts;
  layout.layer_blocks =
      (counts.x - 1) * counts.y + div_up(counts.y, warp_lanes / layout.last_lanes);
  return layout;
}

Index strip_count(const Domain& domain, const Box& cells, const StripShape& shape, Point tile) {
  if (domain.rank < 3) return Tiling(cells, tile).count();
  const bool is_aligned = domain.extent.x % shape.group_cells == 0;
  const StackLayout layout = stack_layout(domain, cells, shape, tile, is_aligned);
  return Index{layout.layer_blocks} * layout.tiles.counts.z;
}

Box in_whole_groups(const Box& cells, const StripShape& shape) {
  return cells.with(0, align_down(cells.begin.x, shape.group_cells),
                    align_up(cells.end.x, shape.group_cells));
}

std::size_t strip_shared_bytes(const Program& program, const StripShape& shape) {
  if (program.domain.rank < 3) return 0;
  return program.cells.grid() * shape.warp_shared_cells(program.domain.radius) * shape.warps;
}

IntTiling tiling_of(const Box& cells, Point tile) { return {narrow(cells), narrow(tile)}; }

Point frame_size(const Domain& domain, const Box& cells, Point tile, int levels) {
  const Point halo = domain.halo(levels);
  const Point room = cells.grown(halo).within(domain.present.grown(domain.halo(1))).size();
  return Box{{}, tile + halo * 2}.within({{}, room}).size();
}

TileLayout tile_layout(const Domain& domain, const Box& target, const Box& interior, Point tile,
                       int levels) {
  TileLayout layout{.present = narrow(domain.present), .updated = narrow(domain.updated)};
  IntTiling* region = layout.regions;
  for_each_box_around(interior, target, [&](const Box& cells) {
    *region = tiling_of(cells, tile);
    layout.block_count += region++->count();
    const Index frame = whole_lines(frame_size(domain, cells, tile, levels).volume());
    layout.buffer_cells = larger(layout.buffer_cells, static_cast<int>(frame));
  });
  return layout;
}

TileLayout probe_layout(const Domain& domain, int levels) {
  return layout_of_any(domain, 1, levels);
}

bool points_fit(const Program& program, int levels, std::size_t shared_bytes) {
  return program.kernels.gpu.probes == nullptr ||
         tile_shared_bytes(program.cells, probe_layout(program.domain, levels).buffer_cells) <=
             shared_bytes;
}

MendLayout mend_layout(const Program& program, const Domain& domain, const Box& cells, int levels,
                       std::size_t shared_bytes) {
  const auto reach = [&](int face) {
    return face < 2 * domain.rank ? domain.halo_towards(face, levels / domain.stages - 1) : 0;
  };
  const auto fits = [&](Index side) {
    return tile_shared_bytes(program.cells, layout_of_any(domain, side, levels).buffer_cells) <=
           shared_bytes;
  };
  Index side = larger(2 * domain.halo(levels).x, least_mended_side);
  while (side > 1 && !fits(side)) --side;
  return {Tiling(cells, {side, side, side}),
          {{-reach(0), -reach(2), -reach(4)}, {reach(1), reach(3), reach(5)}},
          layout_of_any(domain, side, levels)};
}

std::size_t tile_shared_bytes(const CellSizes& sizes, Index frame_cells) {
  return whole_lines(frame_cells) * sizes.moved();
}

}  // namespace pskel::detail
