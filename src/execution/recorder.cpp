#include "execution/recorder.hpp"

#include <algorithm>

#include "engines/parts.hpp"
#include "engines/recording.hpp"
#include "pskel/runtime/copy.hpp"

namespace pskel::detail {

void Recorder::attach(Pass& pass, const Planner& planner, Traces* traces, const Box& cells,
                      Point corner, std::int64_t steps, Transfers& transfers) {
  traces_ = traces;
  for (std::size_t number = 0; traces != nullptr && number < traces->points.size(); ++number) {
    if (cells.contains(traces->points[number])) numbers_.push_back(number);
  }
  if (numbers_.empty()) return;
  const auto point_of = [&](std::size_t number) { return traces->points[number]; };
  std::ranges::sort(numbers_, is_earlier_in_memory, point_of);

  // Under slabs, both the host and the kernels use these, so they are pinned.
  const Space space = planner.slabs() ? Space::pinned : Space::host;
  const Index count = std::ssize(numbers_);
  const std::size_t cell_bytes = planner.program.cells.grid();
  const Box table{{0, pass.start.step, 0}, {count, pass.start.step + steps, 1}};
  points_ = Allocation(space, count * sizeof(Point));
  values_ = Allocation(space, count * steps * cell_bytes);
  auto* const points = static_cast<Point*>(points_.data());
  std::ranges::transform(numbers_, points, point_of);
  pass.recording = {points, count, corner, Patch::dense(values_.data(), table, cell_bytes)};
  if (planner.side() == Side::host) return;

  device_points_ = Allocation(Space::device, points_.bytes());
  device_values_ = Allocation(Space::device, values_.bytes());
  copy_bytes(CopyDirection::host_to_device, device_points_.data(), points, points_.bytes(),
             transfers.stream);
  transfers.bytes_to_device += static_cast<Index>(points_.bytes());
  pass.recording.points = static_cast<const Point*>(device_points_.data());
  pass.recording.values = Patch::dense(device_values_.data(), table, cell_bytes, Side::device);
}

void Recorder::deliver(Pass& pass, Transfers& transfers) {
  if (pass.recording.count == 0) return;
  Patch& recorded = pass.recording.values;
  const Box table{recorded.origin, {pass.recording.count, pass.start.step, 1}};
  const Patch on_host = Patch::dense(values_.data(), table, recorded.cell_bytes);
  if (recorded.side == Side::device) {
    copy_piece(on_host, recorded, {table, {}}, transfers);
    wait_for(transfers.stream);
  }
  for (Index column = 0; column < table.end.x; ++column) {
    traces_->add(numbers_[column], on_host.address(table.begin.with(0, column)),
                 on_host.strides.row, table.size().y);
  }
  recorded.origin.y = pass.start.step;
}

}  // namespace pskel::detail
