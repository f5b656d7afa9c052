// What comes before the cells in a checkpoint. docs/files.md has the layout.
#pragma once

#include <string>

#include "io/streams.hpp"
#include "pskel/io/checkpoint.hpp"

namespace pskel::detail {

struct CheckpointHeader {
  Shape shape;
  std::int64_t step;
  CellTag cell;
  std::string parameters;
  std::uint32_t cells_crc;

  // Throws unless the cells that were read have this CRC.
  void check_cells(std::uint32_t crc) const;
};

std::string print_checkpoint_header(const CheckpointHeader& header);

// Throws unless the header is sound, is of such a grid, and has exactly its cells after it.
CheckpointHeader read_checkpoint_header(InputFile& file, CellTag cell, int rank,
                                        std::string_view parameters);

}  // namespace pskel::detail
