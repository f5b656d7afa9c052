// NumPy's .npy format: a magic word, a version, a header's length, the header, and the cells.
#include <algorithm>
#include <array>
#include <cstring>

#include "io/formats.hpp"
#include "io/npy_header.hpp"
#include "pskel/runtime/launch.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

NpyHeader read_header(InputFile& file) {
  std::array<char, magic.size() + 2> start{};
  if (file.bytes_left() >= start.size()) file.read(start.data(), start.size());
  if (std::string_view(start.data(), magic.size()) != magic) throw IoError("it is no .npy file");
  const int version = static_cast<unsigned char>(start[magic.size()]);
  if (version < 1 || version > 3) {
    throw IoError(text("its format has version ", version, ", and only 1 to 3 are known"));
  }

  std::array<std::uint8_t, 4> length_bytes{};
  file.read(length_bytes.data(), version == 1 ? 2 : 4);
  std::size_t length = 0;
  for (int place = 3; place >= 0; --place) length = length << 8 | length_bytes[place];
  if (length > file.bytes_left()) throw IoError("it ends inside its header");
  std::string dictionary(length, ' ');
  file.read(dictionary.data(), length);
  return parse_npy_header(dictionary);
}

// Rearranges items whose first axis is contiguous so that their last axis is.
void copy_from_fortran_order(std::byte* destination, const std::byte* source, std::size_t bytes,
                             const NpyHeader& header) {
  const std::vector<Index>& shape = header.shape;
  const std::size_t item_bytes = header.format.cell_bytes();
  std::vector<Index> index(shape.size());
  for (std::size_t read = 0; read < bytes; read += item_bytes) {
    Index item = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) item = item * shape[axis] + index[axis];
    std::memcpy(destination + item * item_bytes, source + read, item_bytes);
    for (std::size_t axis = 0; axis < shape.size() && ++index[axis] == shape[axis]; ++axis) {
      index[axis] = 0;
    }
  }
}

}  // namespace

Cells read_npy(InputFile& file, int rank, bool as_colour) {
  const NpyHeader header = read_header(file);
  std::vector<Index> extents(header.shape.rbegin(), header.shape.rend());
  CellFormat format = header.format;
  if (as_colour) {
    if (extents.empty() || extents.front() != 3 || format.channels != Channels::scalar) {
      throw IoError("colour cells need a last axis of 3 real numbers");
    }
    extents.erase(extents.begin());
    format.channels = Channels::colour;
  }

  const Shape shape = fit_shape(extents, rank);
  const long double claimed = static_cast<long double>(shape.extent.x * shape.extent.y) *
                              shape.extent.z * format.cell_bytes();
  if (claimed > file.bytes_left()) {
    throw IoError(text("it ends too soon: its header promises ", to_string(shape),
                       " cells, but only ", file.bytes_left(), " bytes follow"));
  }
  Cells cells(shape, format);
  std::byte* const data = cells.data();
  const std::size_t bytes = cells.grid->storage().bytes();
  if (header.fortran_order) {
    const Allocation stored(Space::host, bytes);
    file.read(stored.data(), bytes);
    copy_from_fortran_order(data, static_cast<const std::byte*>(stored.data()), bytes, header);
  } else {
    file.read(data, bytes);
  }

  for (std::size_t at = 0; header.swaps_bytes && at < bytes; at += format.number_bytes) {
    std::reverse(data + at, data + at + format.number_bytes);
  }
  // NumPy takes any byte but 0 as true, and C++ allows only 1.
  for (std::size_t at = 0; format.kind == NumberKind::boolean && at < bytes; ++at) {
    data[at] = static_cast<std::byte>(data[at] != std::byte{0});
  }
  return cells;
}

void write_npy(OutputFile& file, const CellsView& cells) {
  std::vector<Index> shape;
  for (int axis = cells.shape.rank - 1; axis >= 0; --axis)
    shape.push_back(cells.shape.extent[axis]);
  if (cells.format.channels == Channels::colour) shape.push_back(3);

  // Spaces pad the header, so that the cells start at a multiple of 64 bytes.
  constexpr std::size_t lead = magic.size() + 4;
  std::string dictionary = print_npy_header(cells.format, shape);
  const std::size_t length = align_up(lead + dictionary.size() + 1, 64) - lead;
  dictionary.resize(length - 1, ' ');
  const std::string header = text(magic, '\1', '\0', static_cast<char>(length % 256),
                                  static_cast<char>(length / 256), dictionary, '\n');
  file.write(header.data(), header.size());
  file.write(cells.data, cells.shape.extent.volume() * cells.format.cell_bytes());
}

}  // namespace pskel::detail
