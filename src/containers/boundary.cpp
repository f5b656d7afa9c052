#include "pskel/containers/boundary.hpp"

#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

char axis_name(int face) { return static_cast<char>('x' + face / 2); }

}  // namespace

void check_face(int face, int rank) {
  if (face < 0 || face >= 2 * rank) {
    throw ShapeError(text("a boundary of rank ", rank, " has no ", axis_name(face), " axis"));
  }
}

void check_periodic_pairs(const Edges& edges) {
  for (int low = 0; low < face_count; low += 2) {
    if ((edges[low].rule == edge::periodic) != (edges[low + 1].rule == edge::periodic)) {
      throw Error(text("only one face of the ", axis_name(low),
                       " axis is periodic: make both periodic, or neither"));
    }
  }
}

}  // namespace pskel::detail
