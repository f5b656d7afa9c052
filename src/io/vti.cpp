// VTK's image data, for ParaView: an XML description, and then the cells as they lie in memory.
#include "io/formats.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

std::string type_name(CellFormat format) {
  const char* const kind = format.kind == NumberKind::floating_point   ? "Float"
                           : format.kind == NumberKind::signed_integer ? "Int"
                                                                       : "UInt";
  return text(kind, 8 * format.number_bytes);
}

// Each cell is one of VTK's points, because contours and volume rendering work on points.
void write_vti(OutputFile& file, const CellsView& cells) {
  const Point last = cells.shape.extent - Point{1, 1, 1};
  const std::string extent = text("0 ", last.x, " 0 ", last.y, " 0 ", last.z);
  const auto line = [&](const auto&... parts) { file.write(text(parts..., '\n')); };
  line(R"(<?xml version="1.0"?>)");
  line(R"(<VTKFile type="ImageData" version="1.0" header_type="UInt64")");
  line(R"(         byte_order="LittleEndian">)");
  line(R"(  <ImageData Origin="0 0 0" Spacing="1 1 1" WholeExtent=")", extent, R"(">)");
  line(R"(    <Piece Extent=")", extent, R"(">)");
  line(R"(      <PointData Scalars="values">)");
  line(R"(        <DataArray Name="values" type=")", type_name(cells.format), '"');
  line(R"(                   NumberOfComponents=")", cells.format.numbers(), '"');
  line(R"(                   format="appended" offset="0"/>)");
  line(R"(      </PointData>)");
  line(R"(    </Piece>)");
  line(R"(  </ImageData>)");
  line(R"(  <AppendedData encoding="raw">)");

  // An underscore marks the start, and a count of bytes comes first.
  file.write("    _");
  const std::uint64_t bytes = cells.bytes();
  file.write(&bytes, sizeof(bytes));
  file.write(cells.data, bytes);
  file.write("\n  </AppendedData>\n</VTKFile>\n");
}

}  // namespace

Handlers vti_handlers() { return {nullptr, nullptr, write_vti}; }

}  // namespace pskel::detail
