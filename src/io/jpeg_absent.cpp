// JPEG in a build without libjpeg: every use is refused.
#include "io/formats.hpp"

namespace pskel::detail {

Handlers jpeg_handlers() {
  throw IoError("pskel was built without libjpeg: install libjpeg-dev and build it again");
}

}  // namespace pskel::detail
