// What a run's sources add to the cells.
#pragma once

#include <cmath>

#include "pskel/containers/numbers.hpp"
#include "pskel/engines/domain.hpp"

namespace pskel::detail {

// One source's share of one cell.
struct Inlet {
  Point cell;  // In the user's grid.
  double weight;
  Index source;
  Member member;
};

PSKEL_INLINE bool is_earlier_in_memory(Point left, Point right) {
  return left.z != right.z   ? left.z < right.z
         : left.y != right.y ? left.y < right.y
                             : left.x < right.x;
}

struct Injection {
  // In the order of memory, and within a cell in the sources' order.
  const Inlet* inlets = nullptr;
  Index count = 0;
  const double* values = nullptr;  // A row for each step, with a value for each source.
  Index sources = 0;
  std::int64_t first_step = 0;

  // Adds to the member at this address what it gets after the step that starts at `step`.
  PSKEL_INLINE void add(const Inlet& inlet, std::int64_t step, void* member) const {
    const double value = values[(step - first_step) * sources + inlet.source];
    const int bytes = inlet.member.bytes;
    if (inlet.member.is_real) {
      // Spelt out, so that every device rounds alike.
      return store_real(member, bytes, ::fma(inlet.weight, value, load_real(member, bytes)));
    }
    std::uint64_t sum = 0;  // Its low bytes are right for an integer of any size and sign.
    memcpy(&sum, member, bytes);
    sum += static_cast<std::int64_t>(value);
    memcpy(member, &sum, bytes);
  }

  // The inlets from the first cell to the last that a domain's `cells` stand for. Some may lie
  // beside those.
  PSKEL_INLINE Injection near(const Domain& domain, const Box& cells) const {
    Box box = cells.moved(domain.origin);
    for (int axis = 0; axis < domain.rank; ++axis) {
      const Index length = domain.grid_extent[axis];
      const bool wraps = (domain.wrapping_axes >> axis & 1) != 0;
      if (wraps && (box.begin[axis] < 0 || box.end[axis] > length)) box = box.with(axis, 0, length);
    }
    const Index first = count_before(box.begin);
    return {inlets + first, count_before(box.end - Point{0, 1, 1}) - first, values, sources,
            first_step};
  }

 private:
  // std::lower_bound, which a kernel cannot call.
  PSKEL_INLINE Index count_before(Point cell) const {
    Index low = 0;
    for (Index high = count; low < high;) {
      const Index middle = (low + high) / 2;
      if (is_earlier_in_memory(inlets[middle].cell, cell)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

// Calls `visit` with each of a domain's `cells` that stands for one cell of the user's grid. There
// may be several, where a periodic axis is unrolled.
template <class Visit>
PSKEL_INLINE void for_each_image(const Domain& domain, const Box& cells, Point cell,
                                 const Visit& visit) {
  Point first = cell - domain.origin;
  Point period = cells.size();
  for (int axis = 0; axis < domain.rank; ++axis) {
    if ((domain.wrapping_axes >> axis & 1) == 0) continue;
    const Index length = domain.grid_extent[axis];
    const Index begin = cells.begin[axis];
    first = first.with(axis, begin + map_index(edge::Rule::periodic, first[axis] - begin, length));
    period = period.with(axis, length);
  }
  if (!cells.contains(first)) return;
  for (Index z = first.z; z < cells.end.z; z += period.z) {
    for (Index y = first.y; y < cells.end.y; y += period.y) {
      for (Index x = first.x; x < cells.end.x; x += period.x) visit(Point{x, y, z});
    }
  }
}

}  // namespace pskel::detail
