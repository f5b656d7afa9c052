// Writes the boundary's values around a patch, so that the sweep after it needs no tests.
#pragma once

#include "pskel/engines/rule.hpp"

namespace pskel::detail {

// Fills every site beyond a wall that the mask reaches from `readers`.
template <class Rule>
void fill_halo(const void* erased_rule, const Domain& domain, const Patch& patch,
               const Box& readers, Moment moment) {
  using Cell = typename Rule::Cell;
  const Rule& rule = *static_cast<const Rule*>(erased_rule);
  const PatchReader<Cell> cells{patch};
  for (int face = 0; face < 2 * Rule::rank; ++face) {
    const Box sites = halo_of(readers, face, domain.present, domain.reach, domain.is_star);
    if (face < 2 && !Rule::has_ghost && !domain.edges[face].is_constant) {
      // Every row has such sites, and they are no corners: each column copies one other.
      for (Index x = sites.begin.x; x < sites.end.x; ++x) {
        const Index source = domain.map(0, x);
        for_each_point(sites.with(0, x, x + 1), [&](Point site) {
          cells.patch.template at<Cell>(site) = cells(site.with(0, source));
        });
      }
    } else {
      for_each_point(sites, [&](Point site) {
        patch.at<Cell>(site) = rule.beyond_walls(domain, site, moment, cells);
      });
    }
  }
}

}  // namespace pskel::detail
