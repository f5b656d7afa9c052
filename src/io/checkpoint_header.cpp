#include "io/checkpoint_header.hpp"

#include <array>
#include <cstring>

#include "io/checksum.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

constexpr std::array signature{'P', 'S', 'K', 'E', 'L', 'C', 'K', 'P'};
constexpr std::uint32_t format_version = 1;
constexpr std::size_t most_parameter_bytes = 1 << 20;

// The file starts with these very bytes. The parameters follow, and then a CRC of both.
struct Fixed {
  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint32_t rank;
  std::array<std::uint64_t, 3> extent;
  std::int64_t step;
  std::uint32_t cell_bytes;
  std::uint32_t cell_kind;
  std::uint32_t parameter_bytes;
  std::uint32_t cells_crc;
};
static_assert(sizeof(Fixed) == 64);

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

std::uint32_t crc_of_header(const Fixed& fixed, const std::string& parameters) {
  const std::string bytes = bytes_of(fixed) + parameters;
  return crc_of(std::as_bytes(std::span(bytes)));
}

std::string name_of(CellTag cell) {
  const char* const kind = cell.kind == 'f'   ? "floating-point numbers"
                           : cell.kind == 'i' ? "signed integers"
                           : cell.kind == 'u' ? "unsigned integers"
                           : cell.kind == 'b' ? "bools"
                                              : "structs";
  return text(kind, " of ", cell.bytes, " bytes");
}

CheckpointHeader read_sound_header(InputFile& file) {
  Fixed fixed{};
  if (file.bytes_left() >= signature.size()) file.read(&fixed.magic, signature.size());
  if (fixed.magic != signature) throw IoError("it is no checkpoint");
  file.read(reinterpret_cast<char*>(&fixed) + signature.size(), sizeof(fixed) - signature.size());
  if (fixed.version != format_version) {
    throw IoError(text("its format has version ", fixed.version, ", and only ", format_version,
                       " is known: it is damaged, or from a later pskel"));
  }

  std::string parameters(smaller<std::size_t>(fixed.parameter_bytes, most_parameter_bytes), ' ');
  std::uint32_t crc = 0;
  file.read(parameters.data(), parameters.size());
  file.read(&crc, sizeof(crc));
  if (crc != crc_of_header(fixed, parameters))
    throw IoError("it is damaged: its header fails its checksum");

  Shape shape = make_shape(fixed.extent[0], fixed.extent[1], fixed.extent[2]);
  shape.rank = static_cast<int>(fixed.rank);
  for (int axis = larger(shape.rank, 0); axis < 3; ++axis) {
    if (shape.extent[axis] != 1) throw IoError("it is damaged: it has more extents than its rank");
  }
  return {shape,
          fixed.step,
          {static_cast<char>(fixed.cell_kind), fixed.cell_bytes},
          parameters,
          fixed.cells_crc};
}

}  // namespace

void CheckpointHeader::check_cells(std::uint32_t crc) const {
  if (crc != cells_crc) throw IoError("it is damaged: its cells fail their checksum");
}

std::string print_checkpoint_header(const CheckpointHeader& header) {
  if (header.parameters.size() > most_parameter_bytes) {
    throw IoError(text("its parameters have ", header.parameters.size(),
                       " bytes, and the limit is ", most_parameter_bytes));
  }
  Fixed fixed{signature,
              format_version,
              static_cast<std::uint32_t>(header.shape.rank),
              {},
              header.step,
              static_cast<std::uint32_t>(header.cell.bytes),
              static_cast<std::uint32_t>(header.cell.kind),
              static_cast<std::uint32_t>(header.parameters.size()),
              header.cells_crc};
  for (int axis = 0; axis < 3; ++axis) fixed.extent.at(axis) = header.shape.extent[axis];
  return bytes_of(fixed) + header.parameters + bytes_of(crc_of_header(fixed, header.parameters));
}

CheckpointHeader read_checkpoint_header(InputFile& file, CellTag cell, int rank,
                                        std::string_view parameters) {
  CheckpointHeader header = read_sound_header(file);
  if (header.parameters != parameters) {
    throw IoError(text("it was written with the parameters '", header.parameters, "', and not '",
                       parameters, "'"));
  }
  if (header.shape.rank != rank)
    throw IoError(text("its grid has rank ", header.shape.rank, ", and not ", rank));
  if (header.cell != cell)
    throw IoError(text("its cells are ", name_of(header.cell), ", and not ", name_of(cell)));

  const Point extent = header.shape.extent;
  if (static_cast<long double>(extent.x * extent.y) * extent.z * cell.bytes != file.bytes_left()) {
    throw IoError(text("it is damaged: ", file.bytes_left(), " bytes follow its header, for ",
                       to_string(header.shape), " cells of ", cell.bytes, " bytes"));
  }
  return header;
}

}  // namespace pskel::detail
