#include "skeletons/recorder.hpp"

#include <algorithm>

#include "engines/recording.hpp"
#include "pskel/runtime/copy.hpp"

namespace pskel::detail {

std::int64_t most_steps_at_once(const Traces* traces, std::size_t cell_bytes) {
  if (traces == nullptr || traces->points.empty()) return std::int64_t{1} << 40;
  constexpr std::size_t most_bytes = 32 << 20;
  constexpr std::size_t least_steps = 48;  // Enough for deep passes.
  return static_cast<Index>(larger(most_bytes / (traces->points.size() * cell_bytes), least_steps));
}

Recorder::Recorder(Traces* traces, const Box& cells, std::size_t cell_bytes, std::int64_t steps,
                   Side side, Transfers& transfers)
    : traces_(traces), cell_bytes_(cell_bytes), transfers_(transfers), side_(side) {
  for (std::size_t number = 0; traces != nullptr && number < traces->points.size(); ++number) {
    if (cells.contains(traces->points[number])) numbers_.push_back(number);
  }
  if (numbers_.empty()) return;
  const auto point_of = [&](std::size_t number) { return traces->points[number]; };
  std::ranges::sort(numbers_, is_earlier_in_memory, point_of);

  points_ = std::make_unique<Storage>(make_shape(numbers_.size()), sizeof(Point));
  std::ranges::transform(numbers_, static_cast<Point*>(points_->cells(Side::host)), point_of);
  if (side == Side::device) points_->copy_to(side, transfers);
  values_ = std::make_unique<Storage>(make_shape(numbers_.size(), steps), cell_bytes);
  values_->provide(side);
}

Recording Recorder::recording(std::int64_t steps_done, Point corner) const {
  if (numbers_.empty()) return {};
  const Index count = std::ssize(numbers_);
  return {static_cast<const Point*>(points_->cells(side_)), count, corner,
          static_cast<std::byte*>(values_->cells(side_)) + steps_done * count * cell_bytes_, count};
}

void Recorder::deliver(std::int64_t steps) {
  if (numbers_.empty()) return;
  auto* const values = static_cast<std::byte*>(values_->cells(Side::host));
  if (side_ == Side::device) {
    const std::size_t bytes = steps * numbers_.size() * cell_bytes_;
    copy_bytes(CopyDirection::device_to_host, values, values_->cells(side_), bytes,
               transfers_.stream);
    transfers_.bytes_to_host += static_cast<Index>(bytes);
  }
  for (std::size_t column = 0; column < numbers_.size(); ++column) {
    traces_->add(numbers_[column], values + column * cell_bytes_, std::ssize(numbers_), steps);
  }
}

}  // namespace pskel::detail
