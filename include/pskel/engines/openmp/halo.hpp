// Writes the boundary's values around a patch, so that the sweep after it needs no tests.
#pragma once

#include "pskel/engines/rule.hpp"

namespace pskel::detail {

// Fills every site beyond a wall that the mask reaches from `readers`.
template <class Rule>
void fill_halo(const void* erased_rule, const Domain& domain, const Patch& patch,
               const Box& readers, std::int64_t step) {
  using Cell = typename Rule::Cell;
  const Rule& rule = *static_cast<const Rule*>(erased_rule);
  const PatchReader<Cell> cell_at{patch};
  for (int face = 0; face < 2 * Rule::rank; ++face) {
    const Box sites = halo_of(readers, face, domain.present, domain.reach, domain.is_star);
    if (sites.empty()) continue;
    for (Index z = sites.begin.z; z < sites.end.z; ++z) {
      for (Index y = sites.begin.y; y < sites.end.y; ++y) {
        for (Index x = sites.begin.x; x < sites.end.x; ++x) {
          patch.at<Cell>({x, y, z}) = rule.beyond_walls(domain, {x, y, z}, step, cell_at);
        }
      }
    }
  }
}

}  // namespace pskel::detail
