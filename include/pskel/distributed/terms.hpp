// What the processes must have in common when they make a call, as text that they can compare.
#pragma once

#include <complex>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "pskel/containers/boundary.hpp"
#include "pskel/containers/run_time_mask.hpp"
#include "pskel/containers/words.hpp"
#include "pskel/engines/program.hpp"
#include "pskel/execution/operand.hpp"

namespace pskel::detail {

// Every process calls this. Unless their terms are equal, it throws in all, and names the first
// that differs.
void agree(const Operand& grid, const Terms& terms);

// These are exact: values that differ have texts that differ.
std::string spell_number(float number);
std::string spell_number(double number);
std::string spell_number(long double number);
std::string spell_bytes(const void* value, std::span<const bool> is_shown);

std::string name_of_face(int face);
std::string spell_rule(edge::Rule rule);

template <class T>
std::string spell(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return spell_number(value);
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(long long)) {
    return std::to_string(+value);
  } else {
    return spell_bytes(&value, has_value_at<T>);  // Equal structs may differ in their padding.
  }
}

template <class T>
std::string spell(const std::complex<T>& value) {
  return spell(value.real()) + " + " + spell(value.imag()) + "i";
}

template <int Rank, int Radius, bool IsStar>
Terms terms_of(StaticMask<Rank, Radius, IsStar> /*mask*/) {
  return {{"the mask", (IsStar ? "a star of radius " : "a box of radius ") + spell(Radius)}};
}

template <bool IsStar, int... Reach>
Terms terms_of(ReachMask<IsStar, Reach...> /*mask*/) {
  return {{"the mask", std::string(IsStar ? "a star" : "a box") + " with the reach" +
                           ((' ' + spell(Reach)) + ...)}};
}

template <class Weight, int Rank>
Terms terms_of(const Mask<Weight, Rank>& mask) {
  Terms terms{{"the mask", "a list of length " + spell(mask.size())}};
  for (int k = 0; k < mask.size(); ++k) {
    terms.push_back(
        {"entry " + spell(k) + " of the mask",
         to_string(point_of(mask.offset(k)), Rank) + " with the weight " + spell(mask.weight(k))});
  }
  return terms;
}

// Only a Stencil's templates know these types. They find this by the Operand's namespace, for a
// DistributedArray alone.
template <class MaskType, class Cell, int Rank>
Terms terms_of_stencil(const Operand& /*grid*/, const MaskType& mask,
                       const Boundary<Cell, Rank>& boundary) {
  Terms terms = terms_of(mask);
  for (int face = 0; face < 2 * Rank; ++face) {
    const Edge edge = Access::edges(boundary)[face];
    terms.push_back({"the boundary at " + name_of_face(face),
                     edge.is_constant ? "the constant " + spell(Access::constants(boundary)[face])
                                      : spell_rule(edge.rule)});
  }
  return terms;
}

}  // namespace pskel::detail
