#include "engines/product.hpp"

#include <array>

#include "engines/cuda/layouts.hpp"
#include "engines/openmp/team.hpp"
#include "pskel/engines/cuda/tuning.hpp"
#include "pskel/runtime/check.hpp"
#include "runtime/cuda_api.hpp"

namespace pskel::detail {
namespace {

// No cell of one tile lies in memory between two of another. The tiles do not depend on the count
// of threads, so the rounding of the dot product does not.
Tiling stretches_of(const Box& cells) {
  const Point size = cells.size();
  Point tile{even_length(size.x, product_tile_cells), 1, 1};
  if (tile.x == size.x) tile.y = even_length(size.y, product_tile_cells / tile.x);
  if (tile == size.with(2, 1)) tile.z = even_length(size.z, product_tile_cells / tile.volume());
  return {cells, tile};
}

}  // namespace

Product::Product(const Program& program, const Binding& rule, const Schedule& schedule,
                 const Box& cells, const Venue& venue)
    : program_(program),
      rule_(rule),
      venue_(venue),
      schedule_(schedule),
      tiles_(stretches_of(cells)) {
  if (venue.side == Side::device) return;
  schedule_.tile = tiles_.tile;
  schedule_.threads = 1;
  engines_.resize(smaller<Index>(venue.threads, tiles_.count()));
  for (std::unique_ptr<Engine>& engine : engines_) {
    engine = make_cpu_engine(program, rule);
    engine->prepare({schedule_});
  }
}

double Product::take(Pass pass, Allocation& scratch) {
  pass.target = tiles_.cells;
  const VectorWeights none;
  VectorTotals total;
  const auto add_up = [&](Index count, const std::function<void(void*)>& write_totals) {
    fold_totals(program_.solver.dot, &none, count, write_totals, venue_, scratch, &total);
  };

  if (venue_.side == Side::host) {
    add_up(tiles_.count(),
           [&](void* totals) { take_on_cpu(pass, static_cast<VectorTotals*>(totals)); });
    return total.dot;
  }
  DirectLaunch direct =
      direct_launch(pass.domain, pass.target, program_.kernels.gpu.direct_segment, true);
  if (pass.checked) direct.layout.inner = {};
  add_up(direct.blocks, [&](void* totals) {
    std::array<void*, 4> arguments{rule_.functor(), &pass, &direct.layout,
                                   static_cast<void*>(&totals)};
    check(cuda_api::launch({program_.solver.gpu_product, static_cast<unsigned>(direct.blocks),
                            direct.threads, 0, venue_.stream},
                           arguments.data()),
          "launching the product kernel");
  });
  rule_.throw_any_fault();
  return total.dot;
}

// Each tile's dot product follows its update, while its cells are still in the cache.
void Product::take_on_cpu(const Pass& pass, VectorTotals* totals) {
  const VectorWeights none;
  const Operands vectors{{pass.inputs[0], pass.output, pass.output}, nullptr, 0, {}};
  const Patch grid = program_.input(pass, 0);
  in_team(static_cast<int>(engines_.size()), pass.flushes_denormals, [&] {
    Engine& engine = *engines_[omp_get_thread_num()];
    Pass own = pass;
    for_own_share(tiles_.count(), [&](Index number) {
      own.target = tiles_[number];
      engine.advance(schedule_, own);
      const Index first = grid.offset(own.target.begin);
      const Index last = grid.offset(own.target.end - Point{1, 1, 1});
      program_.solver.dot.of_cells.on_cpu(&none, vectors, first, last - first + 1, totals + number);
    });
  });
}

}  // namespace pskel::detail
