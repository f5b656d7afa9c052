#include "io/numbers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "pskel/runtime/convert.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

template <class Number>
long double read_number(const std::byte* source) {
  Number number;
  std::memcpy(&number, source, sizeof(Number));
  return number;
}

// IEEE 754's 16-bit format: a sign, 5 bits of exponent and 10 of fraction.
long double read_half(const std::byte* source) {
  const auto bits = static_cast<unsigned>(read_number<std::uint16_t>(source));
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const unsigned fraction = bits & 1023;
  double size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 == 0 ? size : -size;
}

using NumberWriter = void (*)(std::byte* destination, long double value, bool may_round);

template <class Number>
void write_number(std::byte* destination, long double value, bool may_round) {
  if (std::is_integral_v<Number> && may_round) value = std::round(value);
  const auto number = convert_exactly<Number>(value, "a value");
  if (!may_round && number != value && !std::isnan(value)) {
    throw Error(text("a value, ", number_text(value), ", would be rounded in so narrow a type"));
  }
  std::memcpy(destination, &number, sizeof(Number));
}

// The size is a constant so that the inner loop unrolls.
template <std::size_t number_bytes>
void reverse_each(std::span<std::byte> numbers) {
  for (std::size_t at = 0; at < numbers.size(); at += number_bytes) {
    std::array<std::byte, number_bytes> number{};
    std::memcpy(number.data(), &numbers[at], number_bytes);
    std::ranges::reverse_copy(number, &numbers[at]);
  }
}

// NumPy saves doubles and most stencils take floats, so this way has a loop of its own. It returns
// false if it met a value that needs a closer look.
bool narrow_to_floats(std::span<const std::byte> doubles, std::byte* floats) {
  bool all_in_range = true;
  for (std::size_t index = 0; index < doubles.size() / sizeof(double); ++index) {
    double wide = 0;
    std::memcpy(&wide, &doubles[index * sizeof(double)], sizeof(double));
    const bool in_range = !(std::abs(wide) > std::numeric_limits<float>::max());
    const auto narrow = static_cast<float>(in_range ? wide : 0);
    std::memcpy(floats + index * sizeof(float), &narrow, sizeof(float));
    all_in_range &= in_range;
  }
  return all_in_range;
}

}  // namespace

void swap_bytes(std::span<std::byte> numbers, std::size_t number_bytes) {
  if (number_bytes == 2) reverse_each<2>(numbers);
  if (number_bytes == 4) reverse_each<4>(numbers);
  if (number_bytes == 8) reverse_each<8>(numbers);
  if (number_bytes == 16) reverse_each<16>(numbers);
}

NumberReader reader_for(CellFormat format) {
  if (format.kind == NumberKind::floating_point && format.number_bytes == 2) return &read_half;
  return with_number_type(
      format, []<class Number>(Number) -> NumberReader { return &read_number<Number>; });
}

void convert(std::span<const std::byte> cells, CellFormat from, std::byte* destination,
             CellFormat to) {
  if (from.channels == Channels::complex && to.channels != Channels::complex) {
    throw IoError("it holds complex numbers, and the Array's cells are not complex");
  }
  if (from == format_of<double>() && to == format_of<float>() &&
      narrow_to_floats(cells, destination)) {
    return;
  }
  const bool to_brightness = from.channels == Channels::colour && to.channels != from.channels;
  const bool may_round = to_brightness || (from.kind == NumberKind::floating_point &&
                                           to.kind == NumberKind::floating_point);
  const NumberReader read = reader_for(from);
  const NumberWriter write = with_number_type(
      to, []<class Number>(Number) -> NumberWriter { return &write_number<Number>; });

  const std::byte* source = cells.data();
  for (std::size_t left = cells.size() / from.cell_bytes(); left > 0; --left) {
    std::array<long double, 3> numbers{};
    for (std::size_t n = 0; n < from.numbers(); ++n, source += from.number_bytes) {
      numbers[n] = read(source);
    }
    if (to_brightness) {
      // Rec. 601's weights, in whole numbers so that a grey pixel keeps its value exactly.
      numbers = {(299 * numbers[0] + 587 * numbers[1] + 114 * numbers[2]) / 1000};
    } else if (from.channels == Channels::scalar && to.channels == Channels::colour) {
      numbers = {numbers[0], numbers[0], numbers[0]};
    }
    for (std::size_t n = 0; n < to.numbers(); ++n, destination += to.number_bytes) {
      write(destination, numbers[n], may_round);
    }
  }
}

}  // namespace pskel::detail
