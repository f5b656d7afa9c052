// WeightedSum, the ready functor for a Mask, and the forms of it that the engines run.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "pskel/containers/run_time_mask.hpp"
#include "pskel/engines/surroundings.hpp"
#include "pskel/runtime/not_a_number.hpp"

namespace pskel {
namespace detail {

__extension__ using Int128 = __int128;

// A sum of weighted cells. Integer cells are summed so that every engine gives the same.
template <class Weight, class T>
class Total {
 public:
  PSKEL_INLINE void add(Weight weight, T cell) {
    if constexpr (!std::is_integral_v<T>) {
      sum_ += weight * cell;
    } else if constexpr (std::is_integral_v<Weight> || is_narrow) {
      sum_ += static_cast<Sum>(weight) * static_cast<Sum>(cell);  // The product is exact.
    } else {
      sum_ = std::fma(static_cast<Sum>(weight), static_cast<Sum>(cell), sum_);
    }
  }

  // For an integer: the nearest, or the even one of two; the limit, beyond it; and 0 for NaN.
  template <class Result>
  PSKEL_INLINE Result as() const {
    if constexpr (std::is_integral_v<Result>) {
      constexpr Result least = std::numeric_limits<Result>::lowest();
      constexpr Result most = std::numeric_limits<Result>::max();
      using Wide =
          std::conditional_t<std::is_floating_point_v<Sum> || sizeof(Result) < 8, Sum, Int128>;
      Wide whole = sum_;
      if constexpr (std::is_floating_point_v<Sum>) whole = is_nan(sum_) ? 0 : std::rint(sum_);
      if (whole >= static_cast<Wide>(most)) return most;
      return whole <= static_cast<Wide>(least) ? least : static_cast<Result>(whole);
    } else {
      return static_cast<Result>(sum_);
    }
  }

 private:
  static constexpr bool is_narrow = sizeof(Weight) + sizeof(T) <= 6;
  using IntegerSum = std::conditional_t<is_narrow, std::int64_t, Int128>;
  using Sum =
      std::conditional_t<!std::is_integral_v<T>, decltype(Weight{} * T{}),
                         std::conditional_t<std::is_integral_v<Weight>, IntegerSum, double>>;
  Sum sum_{};
};

template <class Result, class T, class Weight, int Rank>
PSKEL_INLINE Result sum_entries(Neighbours<T, Rank> u, const Mask<Weight, Rank>& mask) {
  Total<Weight, T> total;
  for (int k = 0; k < mask.size(); ++k) {
    const auto& entry = Access::unchecked_entries(mask)[k];
    total.add(entry.weight, Access::read_unchecked(u, point_of(entry.offset)));
  }
  return total.template as<Result>();
}

// The same for `Count` cells that lie `stride` apart, which then share the work of each entry.
template <int Count, class Result, class T, class Weight, int Rank>
PSKEL_INLINE void sum_entries_of_segment(Result* results, const T* first, Index stride,
                                         Strides strides, const Mask<Weight, Rank>& mask,
                                         Seam seam = {}) {
  const Patch around{const_cast<T*>(first), {}, strides, seam};
  Total<Weight, T> totals[Count];
  for (int k = 0, size = mask.size(); k < size; ++k) {
    const auto& entry = Access::unchecked_entries(mask)[k];
    const Weight weight = entry.weight;
    const T* const cells = &around.at<T>(point_of(entry.offset));
#ifndef __CUDA_ARCH__
    asm volatile("");  // Or GCC 12 merges pairs of entries into a loop that it cannot vectorise.
#pragma omp simd
#endif
    for (int n = 0; n < Count; ++n) totals[n].add(weight, cells[n * stride]);
  }
  for (int n = 0; n < Count; ++n) results[n] = totals[n].template as<Result>();
}

}  // namespace detail

/// The sum of weight times cell over a Mask's entries, in their order and not flipped. Into an
/// integer cell it is rounded to the nearest, and saturates.
struct WeightedSum {
  template <class T, class Weight, int Rank>
  PSKEL_INLINE T operator()(Neighbours<T, Rank> u, const Mask<Weight, Rank>& mask) const {
    return detail::sum_entries<T>(u, mask);
  }
};

}  // namespace pskel
