// An animated PNG. Browsers play it, and other viewers show its first frame.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "support/picture.hpp"

namespace app {

inline constexpr int frames_per_second = 20;

struct Frame {
  Size size;
  std::string pixels;  // Compressed, as PNG holds them.
};

// A large picture is shrunk.
Frame make_frame(const Picture& picture);

// Throws now what `save_animation` would throw for this path after a long run.
void check_animation_path(const std::filesystem::path& path);

// Writes the whole file, or leaves what was there. The frames must be of one size, and they play in
// the order of their keys.
void save_animation(const std::filesystem::path& path, const std::map<std::int64_t, Frame>& frames);

}  // namespace app
