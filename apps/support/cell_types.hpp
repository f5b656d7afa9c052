// Files whose cell type is known only when the program runs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <pskel/io/files.hpp>
#include <string>
#include <tuple>

#include "support/output.hpp"

namespace app {

using NumberTypes =
    std::tuple<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t, std::int32_t,
               std::uint64_t, std::int64_t, float, double>;

// Calls `action` with a value of each type in turn.
template <class... Types, class Action>
void for_each_type(std::tuple<Types...> /*types*/, Action action) {
  (action(Types{}), ...);
}

// NumPy's name for a type: "uint8", "int32", "float64".
template <class Number>
std::string type_name() {
  const char* const kind = std::is_floating_point_v<Number> ? "float"
                           : std::is_signed_v<Number>       ? "int"
                                                            : "uint";
  return kind + std::to_string(8 * sizeof(Number));
}

// The extents of the grid in a file.
Size size_of(const pskel::FileInfo& info);

// Saves the file's grid again with its own cell type, so that no value changes. Colour is kept from
// one colour image to another, and is otherwise made grey.
Output converted_output(const std::string& from, const std::string& to);

}  // namespace app
