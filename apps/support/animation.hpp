// An animated PNG. Browsers play it, and other viewers show its first frame.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/picture.hpp"

namespace app {

class Animation {
 public:
  static constexpr int frames_per_second = 20;
  static constexpr int longest_side = 1280;  // Larger pictures are shrunk.

  // Throws now what `save` would throw for this path after a long run.
  static void check_path(const std::filesystem::path& path);

  // The pictures must be of one size. They are kept compressed.
  void add(const Picture& picture);

  // Writes the whole file, or leaves what was there. There must be a frame.
  void save(const std::filesystem::path& path) const;

 private:
  Size size_;
  std::vector<std::string> frames_;
};

}  // namespace app
