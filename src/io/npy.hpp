// The steps of reading and writing a .npy file, for those who take only a part of its cells.
#pragma once

#include <functional>

#include "io/formats.hpp"
#include "io/npy_header.hpp"

namespace pskel::detail {

NpyHeader read_npy_header(InputFile& file);

// Throws unless the file's array can become such a grid, and the bytes for it are there.
Shape shape_of_npy(const NpyHeader& header, Wanted wanted, std::uint64_t bytes_left);

// `read` gives the next bytes of the array that the header describes.
using ReadBytes = std::function<void(std::span<std::byte> bytes)>;
void read_npy_cells(const ReadBytes& read, const NpyHeader& header, Grid& grid, CellFormat format);

// All that comes before the cells.
std::string npy_preamble(Shape shape, CellFormat format);

}  // namespace pskel::detail
