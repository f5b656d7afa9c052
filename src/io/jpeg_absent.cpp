// JPEG in a build without libjpeg: every use is refused.
#include "io/formats.hpp"
#include "pskel/runtime/error.hpp"

namespace pskel::detail {
namespace {

[[noreturn]] void refuse() {
  throw IoError("pskel was built without libjpeg: install libjpeg-dev and build it again");
}

}  // namespace

void require_jpeg() { refuse(); }
Contents inspect_jpeg(InputFile& /*file*/) { refuse(); }
Cells read_jpeg(InputFile& /*file*/, Wanted /*wanted*/) { refuse(); }
void write_jpeg(OutputFile& /*file*/, const CellsView& /*cells*/) { refuse(); }

}  // namespace pskel::detail
