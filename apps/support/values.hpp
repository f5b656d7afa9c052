// Reads the values that flags take. Each function throws an Error that says what it expected.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <pskel/containers/boundary.hpp>
#include <pskel/runtime/error.hpp>
#include <string>
#include <string_view>

#include "support/size.hpp"

namespace app {

// Six digits, for messages.
std::string show(double number);

std::int64_t parse_count(std::string_view text,
                         std::int64_t most = std::numeric_limits<std::int64_t>::max());

// A finite number, with a decimal point in every locale.
double parse_number(std::string_view text);

// "640", "640x480" or "64x48x32".
Size parse_size(std::string_view text, int least_rank, int most_rank);

// "64" or "64x64".
int parse_side(std::string_view text, int least);

// "10,20" or "10,20,30": a cell in a plane or a volume of that size.
Place parse_place(std::string_view text, Size size);

// One rule for every face.
struct Edges {
  pskel::edge::Rule rule = pskel::edge::clamp;
  std::optional<double> constant;

  // For cells that are numbers.
  template <class T, int Rank>
  pskel::Boundary<T, Rank> boundary() const {
    if (constant) return pskel::edge::constant(*constant);
    return rule;
  }

  // For other cells: `outside` is the one that stands for the constant.
  template <class T, int Rank>
  pskel::Boundary<T, Rank> boundary(T outside) const {
    if (constant) return pskel::edge::constant(outside);
    return rule;
  }
};

// The name of an edge rule; "constant" is 0, and "constant=V" is V.
Edges parse_edges(std::string_view text);

// `where` says what the limits depend on, as in "in 3D".
void require_stable(std::string_view flag, double value, double least, double most,
                    std::string_view where = "");
void require_positive(std::string_view flag, double value);

[[noreturn]] void refuse_choice(std::string_view flag, std::string_view text,
                                const std::string& choices);

// "one, two or three", from a table whose rows have a `name`.
template <class Table>
std::string names_in(const Table& table) {
  std::string names;
  for (const auto& row : table) {
    if (!names.empty()) names += &row == &table.back() ? " or " : ", ";
    names += row.name;
  }
  return names;
}

template <class Table>
typename Table::value_type choose(std::string_view flag, std::string_view name,
                                  const Table& table) {
  for (const auto& row : table) {
    if (name == row.name) return row;
  }
  refuse_choice(flag, name, names_in(table));
}

}  // namespace app
