// Converts cells whose types are known only at run time.
#pragma once

#include <cstdint>

#include "io/cells.hpp"

namespace pskel::detail {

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

// Reads one number. A long double holds any of them exactly.
using NumberReader = long double (*)(const std::byte* number);
NumberReader reader_for(CellFormat format);

// Turns each number of the stretch from one byte order to the other.
void swap_bytes(std::span<std::byte> numbers, std::size_t number_bytes);

// Writes the same values in another format. Colour becomes its brightness, and grey becomes colour.
// Throws at the first value that does not fit.
void convert(std::span<const std::byte> cells, CellFormat from, std::byte* destination,
             CellFormat to);

}  // namespace pskel::detail
