#include "pskel/io/files.hpp"

#include <algorithm>
#include <cctype>

#include "io/colour_map.hpp"
#include "io/formats.hpp"
#include "io/numbers.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

enum class FileKind { npy, png };

FileKind kind_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  if (extension == ".npy") return FileKind::npy;
  if (extension != ".png") throw IoError("the name must end in .npy or .png");
  require_png();
  return FileKind::png;
}

// Whatever goes wrong with a file, the message names the file.
template <class Action>
auto naming_file(const char* verb, const std::filesystem::path& path, const Action& action) {
  try {
    return action();
  } catch (const CudaError&) {
    throw;
  } catch (const Error& error) {
    throw IoError(text("cannot ", verb, " '", path.string(), "': ", error.what()));
  }
}

void write_image(OutputFile& file, const CellsView& cells, std::optional<ColourRange> range) {
  if (cells.shape.extent.z > 1 || cells.shape.extent.volume() == 0) {
    throw IoError(
        text("an image cannot hold a grid of ", to_string(cells.shape), " cells: save it as .npy"));
  }
  const CellFormat format = cells.format;
  if (format.kind == NumberKind::unsigned_integer && format.number_bytes <= 2 && !range) {
    write_png(file, cells);
  } else {
    const Cells picture = paint(cells, range);
    write_png(file, {*picture.grid, picture.format});
  }
}

}  // namespace

Shape fit_shape(std::span<const Index> extents, int rank) {
  Shape shape{rank, {1, 1, 1}};
  for (int axis = 0; axis < std::ssize(extents); ++axis) {
    if (axis < rank) {
      shape.extent = shape.extent.with(axis, checked_extent(extents[axis]));
    } else if (extents[axis] != 1) {
      throw IoError(text("it has ", extents.size(), " axes, but the Array has rank ", rank));
    }
  }
  return shape;
}

std::shared_ptr<Grid> load_grid(const std::filesystem::path& path, CellFormat format, int rank) {
  return naming_file("load", path, [&] {
    const FileKind kind = kind_of(path);
    InputFile file(path);
    const Cells cells = kind == FileKind::npy
                            ? read_npy(file, rank, format.channels == Channels::colour)
                            : read_png(file, rank);
    return cells.format == format ? cells.grid : convert({*cells.grid, cells.format}, format).grid;
  });
}

void save_grid(const std::filesystem::path& path, Grid& grid, CellFormat format,
               std::optional<ColourRange> range) {
  naming_file("save", path, [&] {
    const FileKind kind = kind_of(path);
    if (kind == FileKind::npy && range) throw IoError("only an image takes a colour range");
    Transfers transfers;
    grid.settle(transfers);
    OutputFile file(path);
    if (kind == FileKind::npy) {
      write_npy(file, {grid, format});
    } else {
      write_image(file, {grid, format}, range);
    }
    file.commit();
  });
}

}  // namespace pskel::detail

void pskel::check_save_path(const std::filesystem::path& path) {
  detail::naming_file("save", path, [&] {
    detail::kind_of(path);
    const detail::OutputFile never_committed(path);
  });
}
