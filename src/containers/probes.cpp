#include "pskel/containers/probes.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {

Blender::Blender(std::size_t cell_bytes, std::vector<Member> members)
    : cell_bytes_(cell_bytes), reals_(std::move(members)) {
  std::erase_if(reals_, [](const Member& member) { return !member.is_real; });
}

void Blender::add_probe(Traces& traces, const Location& location, int rank) {
  const std::size_t probe = traces.locations.size();
  const std::vector<Corner> corners = corners_of(location, rank);
  if (corners.size() > 1 && reals_.empty()) {
    throw ShapeError(text("probe ", probe, " at ", to_string(location, rank),
                          " lies between cells, so these must be real numbers, or plain structs "
                          "with some"));
  }
  traces.locations.push_back(location);
  for (const auto& [cell, weight] : corners) {
    traces.points.push_back(cell);
    taps_.push_back({probe, weight});
  }
  first_taps_.push_back(taps_.size());
}

void Blender::reserve(Index steps) {
  for (Tap& tap : taps_) {
    if (first_taps_[tap.probe + 1] - first_taps_[tap.probe] == 1) continue;
    tap.waiting.clear();
    tap.waiting.reserve(steps * cell_bytes_);
    blended_.reserve(steps * cell_bytes_);
  }
}

Blender::Cells Blender::take(std::size_t point, const void* cells, Index stride, Index steps) {
  Tap& arrived = taps_[point];
  const std::span corners(taps_.data() + first_taps_[arrived.probe],
                          taps_.data() + first_taps_[arrived.probe + 1]);
  if (corners.size() == 1) return {arrived.probe, cells, stride, steps};
  for (Index step = 0; step < steps; ++step) {
    const std::byte* const cell =
        static_cast<const std::byte*>(cells) + step * stride * cell_bytes_;
    arrived.waiting.insert(arrived.waiting.end(), cell, cell + cell_bytes_);
  }
  const auto lags = [&](const Tap& tap) { return tap.waiting.size() < arrived.waiting.size(); };
  if (std::ranges::any_of(corners, lags)) return {arrived.probe, nullptr, 1, 0};

  blended_.assign(corners.front().waiting.begin(), corners.front().waiting.end());
  for (std::size_t cell = 0; cell < blended_.size(); cell += cell_bytes_) {
    for (const Member& real : reals_) {
      double sum = 0;
      for (const Tap& tap : corners)
        sum += tap.weight * load_real(&tap.waiting[cell + real.offset], real.bytes);
      store_real(&blended_[cell + real.offset], real.bytes, sum);
    }
  }
  for (Tap& tap : corners) tap.waiting.clear();
  return {arrived.probe, blended_.data(), 1, static_cast<Index>(blended_.size() / cell_bytes_)};
}

void check_probe_number(Index number, std::size_t count) {
  if (number < 0 || number >= static_cast<Index>(count)) {
    throw ShapeError(text("there is no probe ", number, " among ", count, ", which count from 0"));
  }
}

}  // namespace pskel::detail
