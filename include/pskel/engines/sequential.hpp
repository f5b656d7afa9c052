// The definition of a step. Every other engine must give what this one gives.
#pragma once

#include <type_traits>

#include "pskel/engines/rule.hpp"

namespace pskel::detail {

// A source for Rule::update that applies the boundary at each read.
template <class Rule>
struct BoundedSource {
  const Rule& rule;
  const Pass& pass;
  Point cell;

  template <class Layer>
  PSKEL_INLINE Surroundings<typename Layer::Cell> surroundings() const {
    return {nullptr, {},           pass.domain.template place<Rule::rank>(cell, pass.start.step),
            {},      &read<Layer>, this};
  }

 private:
  template <class Layer>
  PSKEL_FN static typename Layer::Cell read(const void* context, Index dx, Index dy, Index dz) {
    const auto& self = *static_cast<const BoundedSource*>(context);
    const Domain& domain = self.pass.domain;
    const Point site = self.cell + Point{dx, dy, dz};
    // The Fence knows a run-time Mask's radius. Only a search finds the gaps between its entries.
    if constexpr (!Rule::has_static_mask) {
      if (self.pass.checked && !is_in_mask(self.rule.mask, {dx, dy, dz})) {
        self.rule.alarm.raise({Fault::outside_mask,
                               Rule::rank,
                               {dx, dy, dz},
                               domain.position(self.cell),
                               domain.radius,
                               domain.is_star,
                               domain.points});
      }
    }

    const auto* cells = static_cast<const typename Layer::Cell*>(self.pass.inputs[Layer::number]);
    const auto cell_at = [&](Point at) {
      const Point inside{domain.map(0, at.x), Rule::rank > 1 ? domain.map(1, at.y) : 0,
                         Rule::rank > 2 ? domain.map(2, at.z) : 0};
      return cells[dense_strides(domain.extent).offset(inside)];
    };
    if constexpr (Layer::number == 0) {
      return self.rule.beyond_walls(domain, site, self.pass.start, cell_at);
    } else {
      return cell_at(site);
    }
  }
};

// The next value of a cell whose whole mask lies in the grid.
template <class Rule>
PSKEL_INLINE typename Rule::Result next_inner_value(const Rule& rule, const Pass& pass,
                                                    Point cell) {
  const Strides strides = dense_strides(pass.domain.extent);
  return rule.update(MemorySource<Rule::rank>{pass.inputs, strides.offset(cell), strides,
                                              pass.domain.place<Rule::rank>(cell, pass.start.step)},
                     pass.start.stage);
}

// The next value of any cell.
template <class Rule>
PSKEL_INLINE typename Rule::Result next_value(const Rule& rule, const Pass& pass, Point cell) {
  using Cell = typename Rule::Cell;
  const Domain& domain = pass.domain;
  if (domain.inner.contains(cell) && !pass.checked) return next_inner_value(rule, pass, cell);
  if constexpr (std::is_same_v<Cell, typename Rule::Result>) {
    if (!domain.updated.contains(cell)) {
      return static_cast<const Cell*>(pass.inputs[0])[dense_strides(domain.extent).offset(cell)];
    }
  }
  return rule.template update<Reading::by_function>(BoundedSource<Rule>{rule, pass, cell},
                                                    pass.start.stage);
}

// One stage of the cells in `box`, one after another.
template <class Rule>
void step_cells(const void* erased_rule, const Pass& pass, const Box& box) {
  const Rule& rule = *static_cast<const Rule*>(erased_rule);
  const Patch output = dense_patch(pass.output, pass.domain.extent);
  for_each_point(box, [&](Point cell) {
    const typename Rule::Result result = next_value(rule, pass, cell);
    if (pass.output != nullptr) output.at<typename Rule::Result>(cell) = result;
  });
}

}  // namespace pskel::detail
