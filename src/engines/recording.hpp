// How the CPU's engines record probes.
#pragma once

#include <algorithm>
#include <cstring>
#include <tuple>

#include "pskel/engines/pass.hpp"

namespace pskel::detail {

inline bool is_earlier_in_memory(Point left, Point right) {
  return std::tie(left.z, left.y, left.x) < std::tie(right.z, right.y, right.x);
}

// Records the probes among `cells`, which `patch` holds as they are after a level of the pass.
inline void record(const Pass& pass, int level, const Box& cells, const Patch& patch,
                   std::size_t cell_bytes) {
  const Recording& recording = pass.recording;
  if (recording.count == 0 || cells.empty()) return;
  const Moment next = moment_after(0, pass.start.stage + level, pass.domain.stages);
  if (next.stage != 0) return;

  auto* const row =
      static_cast<std::byte*>(recording.values) + (next.step - 1) * recording.stride * cell_bytes;
  const Point* const end = recording.points + recording.count;
  const Point last = recording.corner + cells.end - Point{1, 1, 1};
  for (const Point* point = std::lower_bound(recording.points, end, recording.corner + cells.begin,
                                             is_earlier_in_memory);
       point != end && !is_earlier_in_memory(last, *point); ++point) {
    const Point cell = *point - recording.corner;
    if (!cells.contains(cell)) continue;
    std::memcpy(row + (point - recording.points) * cell_bytes, patch.address(cell, cell_bytes),
                cell_bytes);
  }
}

}  // namespace pskel::detail
