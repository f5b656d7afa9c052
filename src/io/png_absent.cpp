// PNG in a build without libpng: every use is refused.
#include "io/formats.hpp"
#include "pskel/runtime/error.hpp"

namespace pskel::detail {
namespace {

[[noreturn]] void refuse() {
  throw IoError("pskel was built without libpng: install libpng-dev and build it again");
}

}  // namespace

void require_png() { refuse(); }
Contents inspect_png(InputFile& /*file*/) { refuse(); }
Cells read_png(InputFile& /*file*/, Wanted /*wanted*/) { refuse(); }
void write_png(OutputFile& /*file*/, const CellsView& /*cells*/) { refuse(); }

}  // namespace pskel::detail
