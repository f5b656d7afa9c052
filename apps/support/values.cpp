#include "support/values.hpp"

#include <charconv>
#include <cmath>
#include <optional>
#include <string>

namespace app {
namespace {

template <class Number>
std::optional<Number> read_whole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return {};
  return value;
}

[[noreturn]] void refuse(std::string_view text, const std::string& expected) {
  constexpr std::size_t most_shown = 40;
  const std::string shown(text.substr(0, most_shown));
  throw pskel::Error("'" + shown + (text.size() > most_shown ? "...' is not " : "' is not ") +
                     expected);
}

}  // namespace

std::int64_t parse_count(std::string_view text, std::int64_t most) {
  const std::optional<std::int64_t> count = read_whole<std::int64_t>(text);
  if (!count || *count < 0 || *count > most) {
    refuse(text, "a whole number from 0 to " + std::to_string(most));
  }
  return *count;
}

double parse_number(std::string_view text) {
  const std::optional<double> number = read_whole<double>(text);
  if (!number || !std::isfinite(*number)) refuse(text, "a finite number, such as 0.25 or 1e-3");
  return *number;
}

Size parse_size(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  const bool has_cross = cross != std::string_view::npos;
  const Size size{read_whole<int>(text.substr(0, cross)).value_or(0),
                  has_cross ? read_whole<int>(text.substr(cross + 1)).value_or(0) : 0};
  if (size.width < 1 || size.height < 1) {
    refuse(text, "a size such as 640x480, with each extent from 1 to 2147483647");
  }
  return size;
}

pskel::Boundary<float, 2> parse_boundary(std::string_view text) {
  namespace edge = pskel::edge;
  if (text == "clamp") return edge::clamp;
  if (text == "periodic") return edge::periodic;
  if (text == "reflect") return edge::reflect;
  if (text == "mirror") return edge::mirror;
  if (text == "fixed") return edge::fixed;
  if (text == "constant") return edge::constant(0);
  constexpr std::string_view valued = "constant=";
  if (text.starts_with(valued)) return edge::constant(parse_number(text.substr(valued.size())));
  refuse(text,
         "a boundary: choose clamp, periodic, reflect, mirror, fixed, constant or constant=V");
}

}  // namespace app
