#include "pskel/io/files.hpp"

#include <algorithm>

#include "io/colour_map.hpp"
#include "io/formats.hpp"
#include "io/numbers.hpp"
#include "io/table.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

Handlers require_reader(const std::filesystem::path& path) {
  const FileFormat& format = require_format(path);
  if (format.handlers().read != nullptr) return format.handlers();
  throw IoError(text(format.extension, " is written, but not read"));
}

// Throws unless the format can hold the grid, and returns whether it must first be painted.
bool check_fit(const FileFormat& file_format, Shape shape, CellFormat format, bool has_range) {
  const Palette palette = file_format.palette;
  if (has_range && palette == Palette::none) throw IoError("only an image takes a colour range");
  const bool is_pixel = format.kind == NumberKind::unsigned_integer && format.number_bytes <= 2;
  const bool paints = has_range || (palette != Palette::none && !is_pixel);
  file_format.check(shape, paints ? painted_format(palette) : format);
  return paints;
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
    if (cells.format == format) return cells.grid;
    const Cells converted(cells.grid->shape(), format);
    convert({cells.data(), cells.bytes()}, cells.format, converted.data(), format);
    return converted.grid;
  });
}

std::shared_ptr<Grid> load_table_grid(const std::filesystem::path& path, CellFormat format) {
  return naming_file("load", path, [&] {
    const Table table =
        read_table(InputFile(path).read_rest(), {.format = format, .finite_only = true});
    const Cells cells(make_shape(table.width, table.rows), format);
    std::ranges::copy(table.numbers, cells.data());
    return cells.grid;
  });
}

void save_grid(const std::filesystem::path& path, Grid& grid, CellFormat format,
               std::optional<ColourRange> range) {
  naming_file("save", path, [&] {
    const FileFormat& file_format = require_format(path);
    const bool paints = check_fit(file_format, grid.shape(), format, range.has_value());
    OutputFile file(path);
    const CellsView cells = current_cells(grid, format);
    if (paints) {
      const Cells picture = paint_cells(cells, range, file_format.palette);
      file_format.handlers().write(file, {*picture.grid, picture.format});
    } else {
      file_format.handlers().write(file, cells);
    }
    file.commit();
  });
}

void check_save_grid(const std::filesystem::path& path, Shape shape, CellFormat format) {
  check_save_path(path);
  naming_file("save", path, [&] { check_fit(require_format(path), shape, format, false); });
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
  detail::naming_file("save", path, [&] { detail::require_format(path); });
  check_writable(path);
}

bool pskel::is_grid_path(const std::filesystem::path& path) {
  return detail::find_format(path) != nullptr;
}

void pskel::save_bytes(const std::filesystem::path& path, std::string_view bytes) {
  detail::naming_file("save", path, [&] {
    detail::OutputFile file(path);
    file.write(bytes);
    file.commit();
  });
}

void pskel::check_writable(const std::filesystem::path& path) {
  detail::naming_file("save", path, [&] { const detail::OutputFile never_committed(path); });
}
