#include "pskel/runtime/convert.hpp"

#include <array>
#include <charconv>

#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {

std::string number_text(long double value) {
  if (fits<long long>(value)) return std::to_string(static_cast<long long>(value));
  if (fits<unsigned long long>(value))
    return std::to_string(static_cast<unsigned long long>(value));
  std::array<char, 32> digits{};
  char* const last = digits.data() + digits.size();
  const bool is_float = fits<float>(value) && static_cast<float>(value) == value;
  const std::to_chars_result written =
      is_float ? std::to_chars(digits.data(), last, static_cast<float>(value))
               : std::to_chars(digits.data(), last, static_cast<double>(value));
  return {digits.data(), written.ptr};
}

void refuse_value(std::string_view what, long double value, long double lowest, long double highest,
                  bool whole) {
  const bool only_too_precise = !whole && value >= lowest && value <= highest;
  throw Error(text(what, ", ", number_text(value), ", does not fit its type, which ",
                   only_too_precise ? "would round it"
                                    : text("holds ", whole ? "whole " : "", "numbers from ",
                                           number_text(lowest), " to ", number_text(highest))));
}

}  // namespace pskel::detail
