#include "pskel/engines/promises.hpp"

#include "runtime/text.hpp"

namespace pskel::detail {

void throw_breach(Breach breach, int stage, int byte, Point cell, int rank) {
  const std::string what =
      breach == Breach::changed_member
          ? text("it changed the member at byte ", byte, ", which its update does not name")
      : breach == Breach::wrong_before
          ? text("the result's `before`, at byte ", byte, ", is not the centre's `now`")
          : "it used a neighbour's member that its update lets it read only at the centre";
  throw ShapeError(
      text("stage ", stage, " broke its promise at the cell ", to_string(cell, rank), ": ", what));
}

}  // namespace pskel::detail
