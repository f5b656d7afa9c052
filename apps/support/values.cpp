#include "support/values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <sstream>
#include <vector>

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

// Whole numbers between any of the `marks`; -1 stands for anything else.
std::vector<int> split_numbers(std::string_view text, std::string_view marks) {
  std::vector<int> numbers;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(marks, start), text.size());
    numbers.push_back(read_whole<int>(text.substr(start, end - start)).value_or(-1));
    start = end + 1;
  }
  return numbers;
}

}  // namespace

std::string show(double number) { return (std::ostringstream() << number).str(); }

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

Size parse_size(std::string_view text, int least_rank, int most_rank) {
  std::vector<int> extents = split_numbers(text, "xX");
  const int rank = static_cast<int>(extents.size());
  if (rank < least_rank || rank > most_rank || std::ranges::min(extents) < 1) {
    constexpr const char* samples[] = {"640", "640x480", "64x48x32"};
    std::string expected = "a size such as ";
    for (int other = least_rank; other <= most_rank; ++other) {
      expected.append(other > least_rank ? " or " : "").append(samples[other - 1]);
    }
    refuse(text, expected + ", with each extent from 1 to 2147483647");
  }
  extents.resize(3, 1);
  return {extents[0], extents[1], extents[2], rank};
}

int parse_side(std::string_view text, int least) {
  const Size size = parse_size(text, 1, 2);
  if (size.width < least || (size.rank == 2 && size.height != size.width)) {
    refuse(text, "the size of a square of at least " + std::to_string(least) + " a side");
  }
  return size.width;
}

Place parse_place(std::string_view text, Size size) {
  std::vector<int> indices = split_numbers(text, ",");
  const bool has_rank = std::ssize(indices) == size.rank;
  indices.resize(3, 0);
  const Place place{indices[0], indices[1], indices[2]};
  if (!has_rank || std::ranges::min(indices) < 0 || place.x >= size.width ||
      place.y >= size.height || place.z >= size.depth) {
    std::string last = std::to_string(size.width - 1) + ',' + std::to_string(size.height - 1);
    if (size.rank == 3) last += ',' + std::to_string(size.depth - 1);
    refuse(text, (size.rank == 3 ? "a cell from 0,0,0 to " : "a cell from 0,0 to ") + last);
  }
  return place;
}

Edges parse_edges(std::string_view text) {
  namespace edge = pskel::edge;
  if (text == "clamp") return {edge::clamp};
  if (text == "periodic") return {edge::periodic};
  if (text == "reflect") return {edge::reflect};
  if (text == "mirror") return {edge::mirror};
  if (text == "fixed") return {edge::fixed};
  if (text == "constant") return {.constant = 0};
  constexpr std::string_view valued = "constant=";
  if (text.starts_with(valued)) return {.constant = parse_number(text.substr(valued.size()))};
  refuse(text,
         "a boundary: choose clamp, periodic, reflect, mirror, fixed, constant or constant=V");
}

void require_stable(std::string_view flag, double value, double least, double most,
                    std::string_view where) {
  if (value >= least && value <= most) return;
  throw pskel::Error(std::string(flag) + " is stable only from " + show(least) + " to " +
                     show(most) + (where.empty() ? "" : " ") + std::string(where) + ", not at " +
                     show(value));
}

void require_positive(std::string_view flag, double value) {
  if (value <= 0) throw pskel::Error(std::string(flag) + " must be more than 0");
}

void refuse_choice(std::string_view flag, std::string_view text, const std::string& choices) {
  refuse(text, "a choice for " + std::string(flag) + ": choose " + choices);
}

}  // namespace app
