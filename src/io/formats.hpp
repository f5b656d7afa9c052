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

struct FileFormat {
  std::string_view extension;
  Contents (*inspect)(InputFile& file);  // These two are null for a format that is only written.
  Cells (*read)(InputFile& file, Wanted wanted);
  void (*check)(Shape shape, CellFormat format);  // Throws unless `write` can take such a grid.
  void (*write)(OutputFile& file, const CellsView& cells);
  Palette palette = Palette::none;
  void (*require_library)() = nullptr;
};

// The format that a name's extension stands for, or null.
const FileFormat* find_format(const std::filesystem::path& path);

// The same, but it throws for an unknown extension or a missing library.
const FileFormat& require_format(const std::filesystem::path& path);

Contents inspect_npy(InputFile& file);
Cells read_npy(InputFile& file, Wanted wanted);
void write_npy(OutputFile& file, const CellsView& cells);

void require_png();
Contents inspect_png(InputFile& file);
Cells read_png(InputFile& file, Wanted wanted);
void write_png(OutputFile& file, const CellsView& cells);

void require_jpeg();
Contents inspect_jpeg(InputFile& file);
Cells read_jpeg(InputFile& file, Wanted wanted);
void write_jpeg(OutputFile& file, const CellsView& cells);

Contents inspect_netpbm(InputFile& file);
Cells read_netpbm(InputFile& file, Wanted wanted);
void write_pgm(OutputFile& file, const CellsView& cells);
void write_ppm(OutputFile& file, const CellsView& cells);

// `separator` is the one that the extension suggests. The reader goes by what the file has.
Contents inspect_text(InputFile& file, char separator);
Cells read_text(InputFile& file, Wanted wanted, char separator);
void write_text(OutputFile& file, const CellsView& cells, char separator);

void write_vti(OutputFile& file, const CellsView& cells);

}  // namespace pskel::detail
