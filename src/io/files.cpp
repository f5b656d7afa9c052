#include "pskel/io/files.hpp"

#include <algorithm>

#include "io/colour_map.hpp"
#include "io/formats.hpp"
#include "io/numbers.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

Handlers require_reader(const std::filesystem::path& path) {
  const FileFormat& format = require_format(path);
  const Handlers handlers = format.handlers();
  if (handlers.read == nullptr) throw IoError(text(format.extension, " is written, but not read"));
  return handlers;
}

bool needs_paint(const FileFormat& file_format, CellFormat format) {
  const bool is_pixel = format.kind == NumberKind::unsigned_integer && format.number_bytes <= 2;
  return file_format.palette != Palette::none && !is_pixel;
}

// The caller may have changed wrapped memory since the last run.
CellsView current_cells(Grid& grid, CellFormat format) {
  Transfers transfers;
  grid.settle(transfers);
  return {grid, format};
}

}  // namespace

std::shared_ptr<Grid> load_grid(const std::filesystem::path& path, CellFormat format, int rank) {
  return naming_file("load", path, [&] {
    const Handlers reader = require_reader(path);
    InputFile file(path);
    const Cells cells = reader.read(file, {rank, format});
    return cells.format == format ? cells.grid : convert({*cells.grid, cells.format}, format).grid;
  });
}

void save_grid(const std::filesystem::path& path, Grid& grid, CellFormat format,
               std::optional<ColourRange> range) {
  naming_file("save", path, [&] {
    const FileFormat& file_format = require_format(path);
    const Palette palette = file_format.palette;
    if (range && palette == Palette::none) throw IoError("only an image takes a colour range");
    const bool paints = range || needs_paint(file_format, format);
    file_format.check(grid.shape(), paints ? painted_format(palette) : format);

    OutputFile file(path);
    const CellsView cells = current_cells(grid, format);
    if (paints) {
      const Cells picture = paint_cells(cells, range, palette);
      file_format.handlers().write(file, {*picture.grid, picture.format});
    } else {
      file_format.handlers().write(file, cells);
    }
    file.commit();
  });
}

void check_save_grid(const std::filesystem::path& path, Shape shape, CellFormat format) {
  check_save_path(path);
  naming_file("save", path, [&] {
    const FileFormat& file_format = require_format(path);
    const bool paints = needs_paint(file_format, format);
    file_format.check(shape, paints ? painted_format(file_format.palette) : format);
  });
}

std::shared_ptr<Grid> paint_grid(Grid& grid, CellFormat format, std::optional<ColourRange> range) {
  return paint_cells(current_cells(grid, format), range, Palette::colour).grid;
}

}  // namespace pskel::detail

pskel::FileInfo pskel::inspect(const std::filesystem::path& path) {
  return detail::naming_file("load", path, [&] {
    const detail::Handlers reader = detail::require_reader(path);
    detail::InputFile file(path);
    const auto [extents, format] = reader.inspect(file);
    const int rank = static_cast<int>(std::clamp<std::size_t>(extents.size(), 1, 3));
    return FileInfo(detail::fit_shape(extents, rank), format);
  });
}

void pskel::check_save_path(const std::filesystem::path& path) {
  detail::naming_file("save", path, [&] {
    detail::require_format(path);
    const detail::OutputFile never_committed(path);
  });
}
