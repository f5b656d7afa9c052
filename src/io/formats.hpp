// The readers and writers of each file format. Their errors give a reason, and files.cpp adds the
// file's name.
#pragma once

#include <memory>
#include <span>

#include "io/streams.hpp"
#include "pskel/containers/grid.hpp"
#include "pskel/io/cell_format.hpp"
#include "pskel/runtime/error.hpp"

namespace pskel::detail {

// A grid whose cell type is known only at run time.
struct Cells {
  Cells(Shape shape, CellFormat cell_format)
      : grid(std::make_shared<Grid>(shape, cell_format.cell_bytes())), format(cell_format) {}

  std::byte* data() const { return static_cast<std::byte*>(grid->write_host()); }

  std::shared_ptr<Grid> grid;
  CellFormat format;
};

// The same, to be read only.
struct CellsView {
  CellsView(Grid& grid, CellFormat cell_format)
      : data(static_cast<const std::byte*>(grid.read_host())),
        shape(grid.shape()),
        format(cell_format) {}

  const std::byte* data;
  Shape shape;
  CellFormat format;
};

// The shape of this rank for a file's extents, x first. Only axes of extent 1 are added or dropped.
Shape fit_shape(std::span<const Index> extents, int rank);

// A reader returns the file's own cell type. With `as_colour`, an array's last axis is its
// channels.
Cells read_npy(InputFile& file, int rank, bool as_colour);
void write_npy(OutputFile& file, const CellsView& cells);

void require_png();
Cells read_png(InputFile& file, int rank);
void write_png(OutputFile& file, const CellsView& cells);

}  // namespace pskel::detail
