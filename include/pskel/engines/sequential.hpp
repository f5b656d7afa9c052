// The definition of a step. Every other engine must give what this one gives.
#pragma once

#include "pskel/engines/boundary_source.hpp"
#include "pskel/engines/promises.hpp"

namespace pskel::detail {

// For a cell whose whole mask lies in the grid.
template <class Rule>
PSKEL_FLATTENED typename Rule::Result inner_value(const Rule& rule, const Pass& pass, Point cell) {
  return rule.update(inner_source<Rule::rank>(pass, cell), pass.start.stage);
}

template <class Rule>
PSKEL_INLINE typename Rule::Result next_value(const Rule& rule, const Pass& pass, Point cell) {
  const Domain& domain = pass.domain;
  if (domain.inner.contains(cell) && !pass.checked) return inner_value(rule, pass, cell);
  if constexpr (std::is_same_v<typename Rule::Cell, typename Rule::Result>) {
    using Own = Layer<typename Rule::Cell, 0>;
    if (!domain.updated.contains(cell)) return pass.input_at<Own>(cell);  // A fixed face holds it.
  }
  return rule.template update<Reading::by_function>(BoundarySource<Rule>{rule, pass, cell},
                                                    pass.start.stage);
}

// One level of the cells in `box`, from the pass's inputs to its output. The functor is inlined,
// since a copy that stood alone would hold every way to read a cell, and be slow to compile.
template <class Rule>
__attribute__((flatten)) void step_cells(const void* erased_rule, const Pass& pass,
                                         const Box& box) {
  const Rule& rule = *static_cast<const Rule*>(erased_rule);
  const Patch output = pass.grid(pass.output, sizeof(typename Rule::Result));
  for (Index z = box.begin.z; z < box.end.z; ++z) {
    for (Index y = box.begin.y; y < box.end.y; ++y) {
      for (Index x = box.begin.x; x < box.end.x; ++x) {
        const Point cell{x, y, z};
        if constexpr (Rule::facts.updates > 0) {
          if (pass.domain.updated.contains(cell)) {
            check_promise<Reading::by_function>(rule, BoundarySource<Rule>{rule, pass, cell},
                                                pass.start.stage, pass.domain.position(cell));
          }
        }
        const typename Rule::Result next = next_value(rule, pass, cell);
        if (pass.output != nullptr) output.store(cell, next);
      }
    }
  }
}

}  // namespace pskel::detail
