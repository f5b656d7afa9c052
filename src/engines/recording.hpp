// How the CPU's engines record probes.
#pragma once

#include <algorithm>
#include <span>

#include "pskel/engines/pass.hpp"

namespace pskel::detail {

// Of points in the order of memory, those from a box's first cell to its last. Some may lie beside
// the box.
inline std::span<const Point> points_from_to(std::span<const Point> points, const Box& cells) {
  return {std::ranges::lower_bound(points, cells.begin, is_earlier_in_memory),
          std::ranges::upper_bound(points, cells.end - Point{1, 1, 1}, is_earlier_in_memory)};
}

// Records the probes among `cells`, which `patch` holds as they are after a level of the pass.
inline void record(const Pass& pass, int level, const Box& cells, const Patch& patch) {
  const Recording& recording = pass.recording;
  if (recording.count == 0 || cells.empty()) return;
  const Moment next = moment_after(pass.start.step, pass.start.stage + level, pass.domain.stages);
  if (next.stage != 0) return;

  const std::span all(recording.points, recording.count);
  for (const Point& point : points_from_to(all, cells.moved(recording.corner))) {
    const Point cell = point - recording.corner;
    if (!cells.contains(cell)) continue;
    patch.gather(cell, recording.values.address({&point - recording.points, next.step - 1, 0}));
  }
}

}  // namespace pskel::detail
