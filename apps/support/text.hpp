// Text whose case does not count.
#pragma once

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <string>
#include <string_view>

namespace app {

inline std::string lower_case(std::string_view text) {
  std::string lowered(text);
  std::ranges::transform(text, lowered.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return lowered;
}

// The extension in lower case, such as ".png".
inline std::string ending_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

}  // namespace app
