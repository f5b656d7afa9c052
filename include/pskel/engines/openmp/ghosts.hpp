// Writes the boundary's values into ghost cells around a patch, so that a sweep needs no tests.
#pragma once

#include "pskel/engines/rule.hpp"

namespace pskel::detail {

// Fills every site beyond a wall that the mask reaches from `readers`.
template <class Rule>
void fill_ghosts(const void* erased_rule, const Domain& domain, const Patch& patch,
                 const Box& readers, Moment moment) {
  using Cell = typename Rule::Cell;
  const Rule& rule = *static_cast<const Rule*>(erased_rule);
  const Patch cells = patch;  // A copy, which no store to a cell can change.
  for (int face = 0; face < 2 * Rule::rank; ++face) {
    const Box sites = ghosts_beyond(readers, face, domain.present, domain.halo(1), domain.is_star);
    if (face < 2 && !Rule::has_ghost && !domain.edges[face].is_constant) {
      // The common case, kept fast: beyond a face of x, each column is a copy of another.
      for (Index x = sites.begin.x; x < sites.end.x; ++x) {
        const Index source = domain.map(0, x);
        for_each_point(sites.with(0, x, x + 1), [&](Point site) {
          cells.at<Cell>(site) = cells.at<Cell>(site.with(0, source));
        });
      }
    } else {
      for_each_point(sites, [&](Point site) {
        patch.at<Cell>(site) = rule.beyond_walls(domain, site, moment, cells, site);
      });
    }
  }
}

}  // namespace pskel::detail
