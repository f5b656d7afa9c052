// Grids as text. A line is one column, a plane is a table, and a volume is its planes one below
// another, after a comment that gives its extents. A reader goes by the separators that it finds.
#include <array>
#include <charconv>
#include <cstring>
#include <optional>

#include "io/decimals.hpp"
#include "io/formats.hpp"
#include "io/lines.hpp"
#include "io/table.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

constexpr std::string_view volume_label = "# volume:";

// The extents in a line such as "# volume: 4 x 3 x 2".
std::optional<Point> parse_volume_label(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);  // A spreadsheet may add quotes and separators.
  if (!line.starts_with(volume_label)) return {};
  line.remove_prefix(volume_label.size());
  std::array<int, 3> extents{};
  for (int axis = 0; axis < 3; ++axis) {
    line = trim(line);
    const auto [end, error] =
        std::from_chars(line.data(), line.data() + line.size(), extents[axis]);
    line = trim(line.substr(end - line.data()));
    if (error != std::errc{} || extents[axis] < 1 || line.starts_with('x') != (axis < 2)) return {};
    if (axis < 2) line.remove_prefix(1);
  }
  if (line.find_first_not_of("\",; \t") != std::string_view::npos) return {};
  return Point{extents[0], extents[1], extents[2]};
}

// x first. With `as_line`, one row or one column has a single axis.
std::vector<Index> extents_of(std::string_view source, const Table& table, bool as_line) {
  if (table.rows == 0) throw IoError("it holds no numbers");
  for (Lines lines(source); lines.advance();) {
    const std::optional<Point> extent = parse_volume_label(lines.line());
    if (!extent) continue;
    if (extent->x != table.width || extent->y * extent->z != table.rows) {
      lines.refuse(text("it promises ", extent->y * extent->z, " rows of ", extent->x,
                        " numbers, but there are ", table.rows, " rows of ", table.width));
    }
    return {extent->x, extent->y, extent->z};
  }
  if (as_line && (table.width == 1 || table.rows == 1)) return {table.width * table.rows};
  return {table.width, table.rows};
}

template <char separator>
Contents inspect_text(InputFile& file) {
  const std::string source = file.read_rest();
  const Table table = read_table(source, {format_of<double>(), separator == ','});
  return {extents_of(source, table, true), format_of<double>()};
}

// Each number goes straight to the wanted type, so it is rounded once, and a misfit has a line.
template <char separator>
Cells read_text(InputFile& file, Wanted wanted) {
  const CellFormat format{wanted.format.kind, wanted.format.number_bytes};
  const std::string source = file.read_rest();
  const Table table = read_table(source, {format, separator == ','});
  Cells cells(fit_shape(extents_of(source, table, wanted.rank == 1), wanted.rank), format);
  std::memcpy(cells.data(), table.numbers.data(), cells.bytes());
  return cells;
}

template <char separator>
void write_text(OutputFile& file, const CellsView& cells) {
  if (cells.shape.rank == 3) file.write(text(volume_label, ' ', to_string(cells.shape), '\n'));
  const Index width = cells.shape.rank == 1 ? 1 : cells.shape.extent.x;
  const NumberPrinter print = printer_for(cells.format);
  const std::byte* number = cells.data;
  std::string line;
  for (Index rows = cells.shape.extent.volume() / width; rows > 0; --rows) {
    line.clear();
    for (Index x = 0; x < width; ++x, number += cells.format.number_bytes) {
      print(number, line);
      line += x + 1 < width ? separator : '\n';
    }
    file.write(line);
  }
}

}  // namespace

Handlers csv_handlers() { return {inspect_text<','>, read_text<','>, write_text<','>}; }
Handlers tsv_handlers() { return {inspect_text<' '>, read_text<' '>, write_text<'\t'>}; }
Handlers txt_handlers() { return {inspect_text<' '>, read_text<' '>, write_text<' '>}; }

}  // namespace pskel::detail
