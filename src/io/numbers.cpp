#include "io/numbers.hpp"

#include <array>
#include <cmath>
#include <cstring>

#include "pskel/runtime/convert.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// Calls `visit` with a zero of the format's number type.
template <class Visit>
auto with_number_type(CellFormat format, const Visit& visit) {
  const std::size_t bytes = format.number_bytes;
  if (format.kind == NumberKind::boolean) return visit(false);
  if (format.kind == NumberKind::floating_point) {
    return bytes == 4 ? visit(0.0F) : bytes == 8 ? visit(0.0) : visit(0.0L);
  }
  const bool is_signed = format.kind == NumberKind::signed_integer;
  if (bytes == 1) return is_signed ? visit(std::int8_t{}) : visit(std::uint8_t{});
  if (bytes == 2) return is_signed ? visit(std::int16_t{}) : visit(std::uint16_t{});
  if (bytes == 4) return is_signed ? visit(std::int32_t{}) : visit(std::uint32_t{});
  return is_signed ? visit(std::int64_t{}) : visit(std::uint64_t{});
}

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

}  // namespace

NumberReader reader_for(CellFormat format) {
  if (format.kind == NumberKind::floating_point && format.number_bytes == 2) return &read_half;
  return with_number_type(
      format, []<class Number>(Number) -> NumberReader { return &read_number<Number>; });
}

Cells convert(const CellsView& cells, CellFormat format) {
  const CellFormat from = cells.format;
  if (from.channels == Channels::complex && format.channels != Channels::complex) {
    throw IoError("it holds complex numbers, and the Array's cells are not complex");
  }
  const bool to_brightness = from.channels == Channels::colour && format.channels != from.channels;
  const bool may_round = to_brightness || (from.kind == NumberKind::floating_point &&
                                           format.kind == NumberKind::floating_point);
  const NumberReader read = reader_for(from);
  const NumberWriter write = with_number_type(
      format, []<class Number>(Number) -> NumberWriter { return &write_number<Number>; });

  Cells result(cells.shape, format);
  const std::byte* source = cells.data;
  std::byte* destination = result.data();
  for (Index left = cells.shape.extent.volume(); left > 0; --left) {
    std::array<long double, 3> numbers{};
    for (std::size_t n = 0; n < from.numbers(); ++n, source += from.number_bytes) {
      numbers[n] = read(source);
    }
    if (to_brightness) {
      // Rec. 601's weights, in whole numbers so that a grey pixel keeps its value exactly.
      numbers = {(299 * numbers[0] + 587 * numbers[1] + 114 * numbers[2]) / 1000};
    } else if (from.channels == Channels::scalar && format.channels == Channels::colour) {
      numbers = {numbers[0], numbers[0], numbers[0]};
    }
    for (std::size_t n = 0; n < format.numbers(); ++n, destination += format.number_bytes) {
      write(destination, numbers[n], may_round);
    }
  }
  return result;
}

}  // namespace pskel::detail
