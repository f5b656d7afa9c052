#include "pskel/engines/domain.hpp"

namespace pskel::detail {

// The opposite wall may reflect a read, and send it as far again this way. However often that
// happens, the read lands within a radius of that wall.
Index Domain::halo_towards(int face, Index steps) const {
  const int opposite = face ^ 1;
  const bool reflects =
      edges[opposite].rule == edge::reflect || edges[opposite].rule == edge::mirror;
  const Index bounce = reflects && step_reach[opposite] > 0 ? radius : 0;
  return smaller(step_reach[face] * steps + bounce, halo(steps * stages)[face / 2]);
}

Domain make_domain(Shape shape, const Footprint& mask, const Edges& edges, int stages) {
  const int radius = mask.radius();
  check_periodic_pairs(edges);
  Domain domain{};
  domain.rank = shape.rank;
  domain.radius = radius;
  domain.is_star = mask.is_star;
  domain.points = mask.points;
  domain.stages = stages;
  domain.extent = domain.grid_extent = shape.extent;
  for (int face = 0; face < face_count; ++face) {
    domain.edges[face] = edges[face];
    domain.step_reach[face] = halo_width<Index>(mask.reach[face], stages);
  }
  domain.inner = domain.whole().grown(domain.halo(-1));
  domain.present = domain.updated = domain.whole();

  constexpr Index far = Index{1} << 40;  // Past any extent and any halo.
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (domain.is_periodic(axis)) {
      domain.wrapping_axes |= 1U << axis;
      domain.present = domain.present.with(axis, -far, far);
      domain.updated = domain.updated.with(axis, -far, far);
    } else {
      const auto held = [&](int face) {
        return edges[face].rule == edge::fixed ? mask.reach[face] : 0;
      };
      domain.updated =
          domain.updated.with(axis, held(2 * axis), shape.extent[axis] - held(2 * axis + 1));
    }
  }
  return domain;
}

}  // namespace pskel::detail
