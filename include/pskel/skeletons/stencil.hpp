// Stencil: the skeleton that runs a functor over every cell of a grid, step after step.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "pskel/containers/array.hpp"
#include "pskel/containers/boundary.hpp"
#include "pskel/containers/mask.hpp"
#include "pskel/engines/shaped_sum.hpp"
#include "pskel/skeletons/contract.hpp"
#include "pskel/skeletons/job.hpp"

namespace pskel {
inline namespace PSKEL_BUILD {

/// `Stencil(mask, boundary, functor, fields...)`; the template arguments are deduced.
/// The boundary is one of the `edge::` rules, or a Boundary.
template <class MaskType, class Edges, class Functor, class... Fields>
class Stencil {
  static constexpr int rank = MaskType::rank;
  static_assert(sizeof...(Fields) < detail::most_layers,
                "pskel: a Stencil takes 16 fields at most");
  static_assert(((detail::AnyArray<Fields> && Fields::rank == rank) && ...),
                "pskel: each field must be an Array with the rank of the mask");

 public:
  Stencil(MaskType mask, Edges boundary, Functor functor, const Fields&... fields)
      : mask_(mask),
        boundary_(boundary),
        functor_(std::move(functor)),
        fields_{detail::operand_of(fields)...} {}

  /// The Stencil's own copy of the functor. Changes to it show in the next run.
  Functor& functor() noexcept { return functor_; }
  const Functor& functor() const noexcept { return functor_; }

  /// Advances `grid`, an Array or a DistributedArray, by `steps` steps.
  template <detail::AnyArray Grid>
  Report run(const Grid& grid, std::int64_t steps, const RunOptions& options = {}) const {
    const detail::Operand cells = detail::operand_of(grid);
    return start<Use::many_steps, Grid, Grid>({cells, cells, steps, options});
  }

  /// The same, and records the cells at the probes after every step.
  template <detail::AnyArray Grid>
  Report run(const Grid& grid, std::int64_t steps, Probes<detail::CellOf<Grid>, Grid::rank>& probes,
             const RunOptions& options = {}) const {
    const detail::Operand cells = detail::operand_of(grid);
    return start<Use::probing, Grid, Grid>(
        {cells, cells, steps, options, &detail::Access::traces(probes)});
  }

  /// Advances `grid` until a step changes it by no more than the tolerance. Throws a DivergedError,
  /// and leaves the grid at that step, if a cell's change is NaN or infinite.
  template <detail::AnyArray Grid>
  Report run_until(const Grid& grid, const Converge& goal, const RunOptions& options = {}) const {
    if constexpr (detail::check_change<Functor, detail::CellOf<Grid>>()) {
      const detail::Operand cells = detail::operand_of(grid);
      return start<Use::converging, Grid, Grid>(
          {cells, cells, goal.max_steps, options, nullptr, &goal});
    } else {
      return {};
    }
  }

  /// Writes the step after `in` to `out`, which may have another cell type, or be `in` itself.
  template <detail::AnyArray In, detail::AnyArray Out>
  Report apply(const In& in, const Out& out, const RunOptions& options = {}) const {
    return start<Use::one_step, In, Out>(
        {detail::operand_of(in), detail::operand_of(out), 1, options});
  }

  /// What `run` would do with these arguments. It changes no cell, and refuses what `run` refuses.
  template <detail::AnyArray Grid>
  RunPlan plan(const Grid& grid, std::int64_t steps, const RunOptions& options = {}) const {
    const detail::Operand cells = detail::operand_of(grid);
    RunPlan found;
    start<Use::many_steps, Grid, Grid>(
        {cells, cells, steps, options, nullptr, nullptr, nullptr, &found});
    return found;
  }

  /// Times the likely plans on `grid`, which it leaves as it is, and keeps the fastest for later
  /// runs of that shape with these options. The functor sees up to `most_steps` steps from the
  /// grid's own. The Report is the fastest plan's.
  template <class Cell, int Rank>
  Report tune(const Array<Cell, Rank>& grid, const RunOptions& options = {},
              std::int64_t most_steps = 256) {
    const detail::Operand cells = detail::operand_of(grid);
    return start<Use::many_steps, Array<Cell, Rank>, Array<Cell, Rank>>(
        {cells, cells, most_steps, options, nullptr, nullptr, &tuned_});
  }

 private:
  friend detail::Access;
  using Use = detail::Use;

  template <Use Purpose, class In, class Out>
  Report start(const detail::Request& request) const {
    using Cell = detail::CellOf<In>;
    using Result = detail::CellOf<Out>;
    if constexpr (In::rank != rank || Out::rank != rank) {
      static_assert(In::rank == rank && Out::rank == rank,
                    "pskel: wrong rank: the grid must have the rank of the mask");
      return {};
    } else if constexpr (!detail::check_functor<Functor, MaskType, Result, Cell,
                                                typename Fields::value_type...>()) {
      return {};
    } else if constexpr (!std::is_convertible_v<Edges, Boundary<Cell, rank>>) {
      static_assert(std::is_convertible_v<Edges, Boundary<Cell, rank>>,
                    "pskel: the boundary must be an edge:: rule, or a Boundary of the grid's cell "
                    "type and rank");
      return {};
    } else {
      return detail::run_request(request, [this](const detail::Request& stretch) {
        if constexpr (requires(In grid) { grid.local(); }) {
          agree_on_stencil(stretch.in, mask_, Boundary<Cell, rank>(boundary_));
        }
        return submit<Purpose, Cell, Result>(stretch);
      });
    }
  }

  template <Use Purpose, class Cell, class Result>
  Report submit(const detail::Request& request) const {
    if constexpr (std::is_same_v<Functor, WeightedSum>) {
      return submit_sum<Purpose, Cell, Result>(request, detail::CommonShapes<rank>{});
    } else {
      return submit_rule<Purpose, Cell, Result>(request, mask_, functor_);
    }
  }

  // Tries each shape in turn, and last the loop over the entries.
  template <Use Purpose, class Cell, class Result, class Shape, class... Others>
  Report submit_sum(const detail::Request& request, detail::ShapeList<Shape, Others...>) const {
    using Weight = decltype(mask_.weight(0));
    // Summing in another order changes the rounding, which must not change an integer.
    constexpr bool is_exact = std::is_integral_v<Weight> && std::is_integral_v<Cell>;
    constexpr bool must_keep_order =
        !is_exact && (std::is_integral_v<Result> || detail::is_reproducible);
    detail::ShapedSum<Shape, Weight, Result> sum;
    if (sum.adopt(mask_, must_keep_order) && !detail::is_literal(request.options)) {
      return submit_rule<Purpose, Cell, Result>(request, Shape{}, sum);
    }
    if constexpr (sizeof...(Others) > 0) {
      return submit_sum<Purpose, Cell, Result>(request, detail::ShapeList<Others...>{});
    } else {
      return submit_rule<Purpose, Cell, Result>(request, mask_, functor_);
    }
  }

  template <Use Purpose, class Cell, class Result, class RuleMask, class RuleFunctor>
  Report submit_rule(const detail::Request& request, const RuleMask& mask,
                     const RuleFunctor& functor) const {
    using Rule =
        detail::RuleFor<RuleMask, Result, RuleFunctor, Cell, typename Fields::value_type...>;
    const Boundary<Cell, rank> boundary = boundary_;
    const Rule rule{functor, mask, detail::Access::constants(boundary)};
    const detail::Domain domain =
        detail::make_domain(detail::shape_of(request.in), detail::footprint_of(mask),
                            detail::Access::edges(boundary), Rule::stages);
    return detail::run_job({request, &rule, detail::compile_kernels<Rule, Purpose>(), domain,
                            fields_, !std::is_same_v<Cell, Result>, overrides_, tuned_});
  }

  MaskType mask_;
  Edges boundary_;
  Functor functor_;
  std::array<detail::Operand, sizeof...(Fields)> fields_;
  detail::Overrides overrides_;
  std::optional<detail::Tuned> tuned_;
};

}  // namespace PSKEL_BUILD
}  // namespace pskel
