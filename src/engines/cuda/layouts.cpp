#include "engines/cuda/layouts.hpp"

#include <bit>

#include "engines/boxes.hpp"
#include "pskel/runtime/allocation.hpp"

namespace pskel::detail {

DirectLaunch direct_launch(const Domain& domain, int run) {
  // A narrow grid gets narrow, tall blocks, so that few threads fall outside it.
  const Index widest = domain.rank == 1 ? direct_threads : domain.rank == 2 ? 128 : 64;
  const auto fit = [](Index extent, Index most) {
    return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(smaller(extent, most))));
  };
  const Index across = fit(domain.extent.x, widest);
  const Index down = fit(domain.extent.y, direct_threads / across);
  const Point threads{across, down, 1};
  const int slowest = domain.rank - 1;
  const Tiles blocks(domain.whole(), threads.with(slowest, threads[slowest] * run));
  return {{static_cast<unsigned>(blocks.counts().x), static_cast<unsigned>(blocks.counts().y)},
          blocks.count(),
          {static_cast<unsigned>(across), static_cast<unsigned>(down), 1}};
}

Box strip_interior(const Domain& domain, const StripShape& shape) {
  const Box groups{{}, domain.extent.with(0, align_down(domain.extent.x, shape.group_cells))};
  return groups.grown({-shape.margin(domain.radius), -shape.depth * domain.reach.y, 0});
}

TileLayout tile_layout(const Domain& domain, const Box& interior, Point tile, int depth) {
  TileLayout layout{};
  layout.present = rectangle_of(domain.present);
  layout.updated = rectangle_of(domain.updated);
  for_each_box_around(interior, domain.whole(), [&](const Box& cells) {
    const Point size{smaller(cells.size().x, tile.x), smaller(cells.size().y, tile.y), 1};
    const Tiles tiles(cells, size);
    layout.regions[layout.region_count++] = {
        rectangle_of(cells), static_cast<int>(size.x), static_cast<int>(size.y),
        static_cast<int>(tiles.counts().x), layout.block_count};
    layout.block_count += static_cast<int>(tiles.count());

    // Rounded up, so that each buffer is aligned for any cell, whatever the one before holds.
    const Index frame = align_up((size + domain.reach * (2 * Index{depth})).volume(),
                                 allocation_alignment);
    layout.buffer_cells = larger(layout.buffer_cells, static_cast<int>(frame));
  });
  return layout;
}

std::size_t tile_shared_bytes(const Problem& problem, const TileLayout& layout) {
  return layout.buffer_cells * (2 * problem.cell_bytes() + problem.field_bytes());
}

}  // namespace pskel::detail
