// How a functor gets the boundary's values: at each read, or from ghost cells.
#pragma once

#include "pskel/engines/rule.hpp"

namespace pskel::detail {

template <class Rule>
struct BoundarySource {
  const Rule& rule;
  const Pass& pass;
  Point cell;

  template <class Layer>
  PSKEL_INLINE Surroundings<typename Layer::Cell> surroundings() const {
    return {{}, pass.domain.template place<Rule::rank>(cell, pass.start.step), &read<Layer>, this};
  }

 private:
  template <class Layer>
  PSKEL_FN static typename Layer::Cell read(const void* context, Index dx, Index dy, Index dz) {
    const auto& self = *static_cast<const BoundarySource*>(context);
    const Domain& domain = self.pass.domain;
    const Point offset{dx, dy, dz};
    // The Fence knows a run-time Mask's reach. Only a search finds the gaps between its entries.
    if constexpr (!Rule::has_static_mask) {
      if (self.pass.checked && !is_in_mask(self.rule.mask, offset)) {
        self.rule.alarm.raise({Fault::outside_mask, Rule::rank, offset, domain.position(self.cell),
                               domain.radius, domain.is_star, domain.points});
      }
    }

    const Point site = self.cell + offset;
    const Point inside{domain.map(0, site.x), Rule::rank > 1 ? domain.map(1, site.y) : 0,
                       Rule::rank > 2 ? domain.map(2, site.z) : 0};
    if constexpr (Layer::number > 0) {
      return self.pass.template input_at<Layer>(inside);
    } else {
      return self.rule.beyond_walls(
          domain, site, self.pass.start,
          self.pass.grid(self.pass.inputs[0], sizeof(typename Layer::Cell)), inside);
    }
  }
};

// Writes ghost cells, so that a sweep beside them needs no tests.
template <class Rule>
void fill_ghosts(const void* rule, const Domain& domain, const Patch& patch, const Box& sites,
                 Moment moment) {
  const Patch cells = patch;  // A copy, which no store to a cell can change.
  for_each_point(sites, [&](Point site) {
    cells.store(site,
                static_cast<const Rule*>(rule)->beyond_walls(domain, site, moment, cells, site));
  });
}

}  // namespace pskel::detail
