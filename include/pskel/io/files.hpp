// Loads and saves grids. The extension chooses the format: .npy or .png.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "pskel/containers/array.hpp"
#include "pskel/io/cell_format.hpp"
#include "pskel/runtime/error.hpp"

namespace pskel {

/// The values at the dark and the bright end of an image's colour map.
struct ColourRange {
  double low;
  double high;
};

namespace detail {

std::shared_ptr<Grid> load_grid(const std::filesystem::path& path, CellFormat format, int rank);
void save_grid(const std::filesystem::path& path, Grid& grid, CellFormat format,
               std::optional<ColourRange> range);

}  // namespace detail

/// The grid in a file. Axes that the file lacks have extent 1. Values convert to T, and one that T
/// cannot hold throws an IoError; only from one floating-point type to another may they round.
template <class T, int Rank>
Array<T, Rank> load(const std::filesystem::path& path) {
  return detail::Access::make<Array<T, Rank>>(
      detail::load_grid(path, detail::format_of<T>(), Rank));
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

}  // namespace pskel
