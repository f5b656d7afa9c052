// Boundaries: what a functor reads beyond each face of the grid.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "pskel/containers/access.hpp"
#include "pskel/containers/slot.hpp"
#include "pskel/runtime/convert.hpp"

namespace pskel {

enum class Axis { x, y, z };
enum class Face { x_low, x_high, y_low, y_high, z_low, z_high };

/// Where and when a functor's `ghost` is asked for a value. The position lies beyond the face;
/// along a periodic axis it is wrapped into the grid.
struct Site {
  int x;
  int y;
  int z;
  std::int64_t step;
};

namespace edge {

/// The rules that carry no value. With cells `a b c`, the comments show what lies before them.
enum class Rule : std::uint8_t {
  clamp,     ///< a a a | a b c
  periodic,  ///< a b c | a b c; on both faces of an axis or on neither
  reflect,   ///< c b a | a b c
  mirror,    ///<   c b | a b c
  fixed,     ///< Nothing: cells whose mask would reach past the face keep their value.
};

inline constexpr Rule clamp = Rule::clamp;
inline constexpr Rule periodic = Rule::periodic;
inline constexpr Rule reflect = Rule::reflect;
inline constexpr Rule mirror = Rule::mirror;
inline constexpr Rule fixed = Rule::fixed;

template <class Value>
struct Constant {
  Value value;
};

/// v v v | a b c. The value converts to the cell type, and throws if that changes an integer.
template <class Value>
constexpr Constant<Value> constant(Value value) {
  return {value};
}

}  // namespace edge

namespace detail {

inline constexpr int face_count = 6;

// One face's rule. A constant face clamps, which is what its fields do, and sets the flag.
struct Edge {
  edge::Rule rule = edge::clamp;
  bool is_constant = false;
};

using Edges = std::array<Edge, face_count>;

void check_face(int face, int rank);
void check_periodic_pairs(const Edges& edges);

}  // namespace detail

/// A rule for each face of a grid of cells T.
template <class T, int Rank>
class Boundary {
 public:
  /// The same rule on every face.
  Boundary(edge::Rule rule) { set_all(rule); }

  template <class Value>
  Boundary(const edge::Constant<Value>& constant) {
    set_all(constant);
  }

  /// Changes the rule on both faces of an axis.
  template <class EdgeRule>
  Boundary& set(Axis axis, const EdgeRule& rule) {
    const int low = 2 * static_cast<int>(axis);
    return set(static_cast<Face>(low), rule).set(static_cast<Face>(low + 1), rule);
  }

  /// Changes the rule on one face.
  Boundary& set(Face face, edge::Rule rule) {
    edges_[index_of(face)] = {rule, false};
    return *this;
  }

  template <class Value>
  Boundary& set(Face face, const edge::Constant<Value>& constant) {
    static_assert(std::is_convertible_v<Value, T>,
                  "pskel: the value in edge::constant must convert to the cell type");
    const int index = index_of(face);
    constants_[index] = detail::convert_exactly<T>(constant.value, "the value in edge::constant");
    edges_[index] = {edge::clamp, true};
    return *this;
  }

 private:
  friend detail::Access;

  static int index_of(Face face) {
    detail::check_face(static_cast<int>(face), Rank);
    return static_cast<int>(face);
  }

  template <class EdgeRule>
  void set_all(const EdgeRule& rule) {
    __builtin_memset(static_cast<void*>(&constants_), 0, sizeof(constants_));
    for (int axis = 0; axis < Rank; ++axis) set(static_cast<Axis>(axis), rule);
  }

  detail::Edges edges_;
  detail::Slots<T, 2 * Rank> constants_;
};

}  // namespace pskel
