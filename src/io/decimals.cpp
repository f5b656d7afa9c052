#include "io/decimals.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "io/lines.hpp"
#include "io/numbers.hpp"
#include "pskel/runtime/convert.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

template <class Number>
std::errc read_whole_word(std::string_view word, Number& number) {
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return end == word.data() + word.size() ? error : std::errc::invalid_argument;
}

// from_chars, and what it leaves out: a plus sign, a decimal comma, and Fortran's exponent D.
template <class Number>
std::errc read_decimal(std::string_view word, Number& number) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const std::errc error = read_whole_word(word, number);
  if (error != std::errc::invalid_argument) return error;
  std::string plain = lower_case(word);
  std::ranges::replace(plain, ',', '.');
  std::ranges::replace(plain, 'd', 'e');
  return read_whole_word(plain, number);
}

// Takes the slow way, through the widest type: for 1e3 as an integer, or 1e-60 as a float.
template <class Number>
Number fit_decimal(std::string_view word) {
  long double wide = 0;
  if (read_decimal(word, wide) != std::errc{}) {
    throw Error(text(excerpt(word), " is beyond the range of every number type"));
  }
  if (std::is_floating_point_v<Number> && !fits<Number>(wide)) {
    throw Error(text("the number is too large for the cell type: ", excerpt(word)));
  }
  return convert_exactly<Number>(wide, "a value");
}

template <class Number>
bool parse_number(std::string_view word, std::byte* destination) {
  Number number{};
  bool is_read = false;
  if constexpr (std::is_floating_point_v<Number>) {
    is_read = read_decimal(word, number) == std::errc{};
  } else if constexpr (std::is_same_v<Number, bool>) {
    number = word == "1";
    is_read = number || word == "0";
  } else {
    is_read = read_whole_word(word, number) == std::errc{};
  }
  if (!is_read) {
    if (!is_number(word)) return false;
    number = fit_decimal<Number>(word);
  }
  std::memcpy(destination, &number, sizeof(Number));
  return true;
}

template <class Number>
void print_number(const std::byte* source, std::string& line) {
  Number number;
  std::memcpy(&number, source, sizeof(Number));
  if (std::isnan(number)) {
    line += "nan";  // Not every reader takes "-nan".
  } else {
    std::array<char, 48> digits{};
    // The plus makes an int of a bool.
    line.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), +number).ptr);
  }
}

}  // namespace

bool is_number(std::string_view word) {
  double number = 0;
  return read_decimal(word, number) != std::errc::invalid_argument;
}

NumberParser parser_for(CellFormat format) {
  return with_number_type(
      format, []<class Number>(Number) -> NumberParser { return &parse_number<Number>; });
}

NumberPrinter printer_for(CellFormat format) {
  return with_number_type(
      format, []<class Number>(Number) -> NumberPrinter { return &print_number<Number>; });
}

}  // namespace pskel::detail
