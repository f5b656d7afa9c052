// Reads the values that flags take. Each function throws an Error that says what it expected.
#pragma once

#include <cstdint>
#include <limits>
#include <pskel/containers/boundary.hpp>
#include <pskel/runtime/error.hpp>
#include <string_view>

namespace app {

std::int64_t parse_count(std::string_view text,
                         std::int64_t most = std::numeric_limits<std::int64_t>::max());

// A finite number, with a decimal point in every locale.
double parse_number(std::string_view text);

struct Size {
  int width;
  int height;
};

// "640x480".
Size parse_size(std::string_view text);

// The name of an edge rule; "constant" is 0, and "constant=V" is V.
pskel::Boundary<float, 2> parse_boundary(std::string_view text);

}  // namespace app
