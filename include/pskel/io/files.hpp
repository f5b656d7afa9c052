// Loads and saves grids. The extension chooses the format: see docs/files.md.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "pskel/containers/array.hpp"
#include "pskel/io/cell_format.hpp"
#include "pskel/runtime/error.hpp"

namespace pskel {

/// The values at the dark and the bright end of an image's colour map.
struct ColourRange {
  double low;
  double high;
};

/// What `inspect` finds in a file.
class FileInfo {
 public:
  /// From 1 to 3. The axes past it have extent 1.
  int rank() const noexcept { return shape_.rank; }
  int width() const noexcept { return static_cast<int>(shape_.extent.x); }
  int height() const noexcept { return static_cast<int>(shape_.extent.y); }
  int depth() const noexcept { return static_cast<int>(shape_.extent.z); }

  /// Whether T is the file's own cell type. Text holds `double`, and 16-bit floats count as
  /// `float`.
  template <class T>
  bool holds() const noexcept {
    return format_ == detail::format_of<T>();
  }

 private:
  friend FileInfo inspect(const std::filesystem::path& path);
  FileInfo(detail::Shape shape, detail::CellFormat format) : shape_(shape), format_(format) {}

  detail::Shape shape_;
  detail::CellFormat format_;
};

namespace detail {

std::shared_ptr<Grid> load_grid(const std::filesystem::path& path, CellFormat format, int rank);
std::shared_ptr<Grid> load_table_grid(const std::filesystem::path& path, CellFormat format);
void save_grid(const std::filesystem::path& path, Grid& grid, CellFormat format,
               std::optional<ColourRange> range);
void check_save_grid(const std::filesystem::path& path, Shape shape, CellFormat format);
std::shared_ptr<Grid> paint_grid(Grid& grid, CellFormat format, std::optional<ColourRange> range);

}  // namespace detail

/// Whether the name's extension is that of a format which `load` or `save` knows.
bool is_grid_path(const std::filesystem::path& path);

/// The extents and cell type of the grid in a file, for choosing the arguments of `load`.
FileInfo inspect(const std::filesystem::path& path);

/// The grid in a file. Axes that the file lacks have extent 1. Values convert to T, and one that T
/// cannot hold throws an IoError; only from one floating-point type to another may they round.
template <class T, int Rank>
Array<T, Rank> load(const std::filesystem::path& path) {
  return detail::Access::make<Array<T, Rank>>(
      detail::load_grid(path, detail::format_of<T>(), Rank));
}

/// The rows of a text file of any name, or an empty grid if it has none. NaN and infinity throw.
template <class T>
  requires std::is_arithmetic_v<T>
Array<T, 2> load_table(const std::filesystem::path& path) {
  return detail::Access::make<Array<T, 2>>(detail::load_table_grid(path, detail::format_of<T>()));
}

/// Writes the whole file, or leaves what was there. An image holds 8- and 16-bit unsigned cells,
/// Rgb8 and Rgb16 unchanged. Other cells go through a colour map, from the least to the greatest.
template <class T, int Rank>
void save(const std::filesystem::path& path, const Array<T, Rank>& array) {
  detail::save_grid(path, *detail::Access::share(array), detail::format_of<T>(), std::nullopt);
}

/// Saves an image through the colour map, over a range that several frames can share.
template <class T, int Rank>
void save(const std::filesystem::path& path, const Array<T, Rank>& array, ColourRange range) {
  detail::save_grid(path, *detail::Access::share(array), detail::format_of<T>(), range);
}

/// Throws now the IoError that `save` would throw for this path after a long run.
void check_save_path(const std::filesystem::path& path);

/// The same, and also if the format cannot hold this grid, as an image cannot hold a volume.
template <class T, int Rank>
void check_save_path(const std::filesystem::path& path, const Array<T, Rank>& array) {
  detail::check_save_grid(path, detail::Access::share(array)->shape(), detail::format_of<T>());
}

/// Saves a file of your own format, under any name, as `save` does: whole, or not at all.
void save_bytes(const std::filesystem::path& path, std::string_view bytes);

/// Throws now the IoError that `save_bytes` would throw for this path after a long run.
void check_writable(const std::filesystem::path& path);

/// The colours that `save` gives to numbers, from the least to the greatest.
template <class T, int Rank>
Array<Rgb8, Rank> paint(const Array<T, Rank>& array) {
  return detail::Access::make<Array<Rgb8, Rank>>(
      detail::paint_grid(*detail::Access::share(array), detail::format_of<T>(), std::nullopt));
}

/// The same, over a range that several frames can share.
template <class T, int Rank>
Array<Rgb8, Rank> paint(const Array<T, Rank>& array, ColourRange range) {
  return detail::Access::make<Array<Rgb8, Rank>>(
      detail::paint_grid(*detail::Access::share(array), detail::format_of<T>(), range));
}

}  // namespace pskel
