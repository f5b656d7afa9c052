// The header of a .npy file: a Python dictionary with the keys descr, fortran_order and shape.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pskel/containers/geometry.hpp"
#include "pskel/io/cell_format.hpp"

namespace pskel::detail {

struct NpyHeader {
  CellFormat format{};
  bool swaps_bytes = false;    // The file's byte order is not this machine's.
  bool fortran_order = false;  // The first axis of `shape` is contiguous, and not the last.
  std::vector<Index> shape;    // In NumPy's order.
};

NpyHeader parse_npy_header(std::string_view dictionary);

// For cells in this machine's byte order and in C order.
std::string print_npy_header(CellFormat format, const std::vector<Index>& shape);

}  // namespace pskel::detail
