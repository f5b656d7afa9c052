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
Cells read_png(InputFile& /*file*/, int /*rank*/) { refuse(); }
void write_png(OutputFile& /*file*/, const CellsView& /*cells*/) { refuse(); }

}  // namespace pskel::detail
