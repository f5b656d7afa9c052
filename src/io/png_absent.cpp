// PNG in a build without libpng: every use is refused.
#include "io/formats.hpp"

namespace pskel::detail {

Handlers png_handlers() {
  throw IoError("pskel was built without libpng: install libpng-dev and build it again");
}

}  // namespace pskel::detail
