// The readers and writers of each file format. Their errors give a reason, and files.cpp adds the
// file's name.
#pragma once

#include <string_view>

#include "io/cells.hpp"
#include "io/streams.hpp"

namespace pskel::detail {

// The Array that `load` was asked for. A reader must return this rank. It may return the file's own
// cell type, which is then converted.
struct Wanted {
  int rank;
  CellFormat format;
};

// How a format shows cells that are no pixels.
enum class Palette { none, grey, colour };

struct Handlers {
  Contents (*inspect)(InputFile& file);  // These two are null for a format that is only written.
  Cells (*read)(InputFile& file, Wanted wanted);
  void (*write)(OutputFile& file, const CellsView& cells);
};

struct FileFormat {
  std::string_view extension;
  Handlers (*handlers)();                         // Throws if the format's library is absent.
  void (*check)(Shape shape, CellFormat format);  // Throws unless `write` can take such a grid.
  Palette palette = Palette::none;
};

// The format that a name's extension stands for, or null.
const FileFormat* find_format(const std::filesystem::path& path);

// The same, but it throws for an unknown extension or a missing library.
const FileFormat& require_format(const std::filesystem::path& path);

Handlers npy_handlers();
Handlers png_handlers();
Handlers jpeg_handlers();
Handlers pgm_handlers();
Handlers ppm_handlers();
Handlers csv_handlers();
Handlers tsv_handlers();
Handlers txt_handlers();
Handlers vti_handlers();

}  // namespace pskel::detail
