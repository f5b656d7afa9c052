#include "pskel/containers/probes.hpp"

#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {

void check_probe_number(Index number, std::size_t count) {
  if (number < 0 || number >= static_cast<Index>(count)) {
    throw ShapeError(text("there is no probe ", number, " among ", count, ", which count from 0"));
  }
}

}  // namespace pskel::detail
