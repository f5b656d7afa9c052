#include "support/film.hpp"

#include <algorithm>
#include <cstring>
#include <pskel/io/checkpoint.hpp>
#include <vector>

namespace app {
namespace {

// A file of frames is a checkpoint of bytes. For each frame it has this, and then the pixels.
struct FrameHeader {
  std::int64_t step;
  std::int64_t zoom;
  std::int64_t bytes;
  std::int32_t width;
  std::int32_t height;
};

}  // namespace

void Film::save_frames(const std::string& path, const std::string& parameters) const {
  if (!settings_.processes.is_first) return;
  std::vector<std::uint8_t> bytes;
  for (const auto& [step, frame] : frames_) {
    const FrameHeader header{step, settings_.zoom, std::ssize(frame.pixels), frame.size.width,
                             frame.size.height};
    const auto* const start = reinterpret_cast<const std::uint8_t*>(&header);
    bytes.insert(bytes.end(), start, start + sizeof(header));
    bytes.insert(bytes.end(), frame.pixels.begin(), frame.pixels.end());
  }
  pskel::save_checkpoint(path, pskel::Array<std::uint8_t, 1>::wrap(bytes, bytes.size()),
                         parameters);
}

void Film::restore_frames(const std::string& path, const std::string& parameters) {
  if (!settings_.processes.is_first) return;
  const pskel::Array<std::uint8_t, 1> bytes =
      pskel::load_checkpoint<std::uint8_t, 1>(path, parameters);
  std::span<const std::uint8_t> rest = bytes.span();
  const auto next = [&](std::size_t count) {
    if (count > rest.size()) throw pskel::IoError("'" + path + "' ends within a frame");
    const std::span<const std::uint8_t> part = rest.first(count);
    rest = rest.subspan(count);
    return part;
  };
  while (!rest.empty()) {
    FrameHeader header{};
    std::memcpy(&header, next(sizeof(header)).data(), sizeof(header));
    if (header.zoom != settings_.zoom) {
      throw pskel::Error("the film in '" + path + "' began with --zoom " +
                         std::to_string(header.zoom) + ", and cannot go on with " +
                         std::to_string(settings_.zoom));
    }
    const std::span<const std::uint8_t> pixels = next(header.bytes);
    frames_[header.step] = {{header.width, header.height}, {pixels.begin(), pixels.end()}};
  }
}

void Film::start_at(std::int64_t step) {
  // The frames are saved before the grid, so after a kill they may be ahead of it.
  frames_.erase(frames_.lower_bound(step), frames_.end());
  const std::int64_t age = frames_.empty() ? 0 : step - frames_.begin()->first;
  first_step_ =
      step - static_cast<std::int64_t>(settings_.processes.greatest(static_cast<double>(age)));

  std::vector<std::int64_t> due;
  for (; next_step() < step; ++taken_) due.push_back(next_step());

  // With other --steps or --frames, some that are due were never taken. Then all the others stay.
  if (std::ranges::all_of(due, [&](std::int64_t at) { return frames_.contains(at); })) {
    std::erase_if(frames_,
                  [&](const auto& frame) { return !std::ranges::binary_search(due, frame.first); });
  }
}

std::int64_t Film::next_step() const {
  const std::int64_t span = settings_.steps - first_step_;
  const std::int64_t gaps = std::min(settings_.frames - 1, span);
  if (taken_ >= gaps) return settings_.steps;
  return first_step_ + static_cast<std::int64_t>(static_cast<long double>(span) * taken_ / gaps);
}

void Film::take(std::int64_t step, const Picture& picture) {
  if (!settings_.animation.empty() && settings_.processes.is_first)
    frames_[step] = make_frame(enlarge(picture, settings_.zoom));
  ++taken_;
}

Output Film::output() const {
  return {settings_.animation,
          [this] {
            if (settings_.processes.is_first) check_animation_path(settings_.animation);
          },
          [this] {
            if (settings_.processes.is_first) save_animation(settings_.animation, frames_);
          }};
}

}  // namespace app
