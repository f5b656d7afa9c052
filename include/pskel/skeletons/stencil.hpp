// Stencil: the skeleton that runs a functor over every cell of a grid, step after step.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "pskel/containers/array.hpp"
#include "pskel/containers/boundary.hpp"
#include "pskel/containers/mask.hpp"
#include "pskel/skeletons/contract.hpp"
#include "pskel/skeletons/job.hpp"

namespace pskel {
inline namespace PSKEL_BUILD {

/// `Stencil(mask, boundary, functor, fields...)`; the template arguments are deduced.
/// The boundary is one of the `edge::` rules, or a Boundary.
template <class Mask, class Edges, class Functor, class... Fields>
class Stencil {
  static_assert(sizeof...(Fields) < detail::most_layers, "pskel: a Stencil takes 16 fields at most");
  static_assert((std::is_same_v<Fields, Array<typename Fields::value_type, Mask::rank>> && ...),
                "pskel: each field must be an Array with the rank of the mask");

 public:
  Stencil(Mask /*mask*/, Edges boundary, Functor functor, const Fields&... fields)
      : boundary_(boundary),
        functor_(std::move(functor)),
        fields_{detail::Access::share(fields)...} {}

  /// The Stencil's own copy of the functor. Changes to it show in the next run.
  Functor& functor() noexcept { return functor_; }
  const Functor& functor() const noexcept { return functor_; }

  /// Advances `grid` by `steps` steps.
  template <class Cell, int Rank>
  Report run(Array<Cell, Rank> grid, std::int64_t steps, const RunOptions& options = {}) const {
    return advance<true>(grid, grid, steps, options, std::index_sequence_for<Fields...>{});
  }

  /// Writes the step after `in` to `out`, which may have another cell type, or be `in` itself.
  template <class Cell, int Rank, class Result, int OutRank>
  Report apply(const Array<Cell, Rank>& in, Array<Result, OutRank> out,
               const RunOptions& options = {}) const {
    return advance<false>(in, out, 1, options, std::index_sequence_for<Fields...>{});
  }

 private:
  friend detail::Access;

  template <bool Fused, class Cell, int Rank, class Result, int OutRank, std::size_t... Numbers>
  Report advance(const Array<Cell, Rank>& in, const Array<Result, OutRank>& out, std::int64_t steps,
                 const RunOptions& options, std::index_sequence<Numbers...>) const {
    if constexpr (Rank != Mask::rank || OutRank != Mask::rank) {
      static_assert(Rank == Mask::rank && OutRank == Mask::rank,
                    "pskel: wrong rank: the grid must have the rank of the mask");
      return {};
    } else if constexpr (!detail::check_functor<Functor, Rank, Result, Cell, typename Fields::value_type...>()) {
      return {};
    } else if constexpr (!std::is_convertible_v<Edges, Boundary<Cell, Rank>>) {
      static_assert(std::is_convertible_v<Edges, Boundary<Cell, Rank>>,
                    "pskel: the boundary must be an edge:: rule, or a Boundary of the grid's cell "
                    "type and rank");
      return {};
    } else {
      using Rule = detail::Rule<Mask, Result, Functor, detail::Layer<Cell, 0>,
                                detail::Layer<typename Fields::value_type, Numbers + 1>...>;
      const Boundary<Cell, Rank> boundary = boundary_;
      const Rule rule{functor_, detail::Access::constants(boundary)};
      const std::array<detail::Grid*, sizeof...(Fields)> fields{fields_[Numbers].get()...};
      detail::Grid& source = *detail::Access::share(in);
      return detail::run_job({.rule = &rule,
                              .kernels = detail::compile_kernels<Rule, Fused>(),
                              .domain = detail::make_domain(source.shape(), Mask::radius,
                                                            Mask::is_star,
                                                            detail::Access::edges(boundary)),
                              .source = source,
                              .target = *detail::Access::share(out),
                              .fields = fields,
                              .steps = steps,
                              .changes_cell_type = !std::is_same_v<Cell, Result>,
                              .overrides = overrides_},
                             options);
    }
  }

  Edges boundary_;
  Functor functor_;
  std::array<std::shared_ptr<detail::Grid>, sizeof...(Fields)> fields_;
  detail::Overrides overrides_;
};

}  // namespace PSKEL_BUILD
}  // namespace pskel
