#include "support/paths.hpp"

#include <algorithm>
#include <pskel/runtime/error.hpp>

namespace app {
namespace {

namespace fs = std::filesystem;

// Saving follows even a link to a file that is not there yet, which weakly_canonical does not.
fs::path destination_of(fs::path path) {
  constexpr int most_links = 40;
  std::error_code ignored;  // Saving will say what is wrong with such a path.
  for (int links = 0; links < most_links && is_symlink(path, ignored); ++links)
    path = path.parent_path() / read_symlink(path);
  const fs::path resolved = weakly_canonical(absolute(path), ignored);
  return resolved.empty() ? path : resolved;
}

}  // namespace

bool is_same_file(const fs::path& one, const fs::path& other) {
  if (one.empty() || other.empty()) return false;
  std::error_code one_is_absent;
  return equivalent(one, other, one_is_absent) || destination_of(one) == destination_of(other);
}

bool is_among(const fs::path& path, const std::vector<std::string>& others) {
  return std::ranges::any_of(others,
                             [&](const std::string& other) { return is_same_file(path, other); });
}

void refuse_shared_files(const std::vector<std::string>& inputs,
                         const std::vector<std::string>& outputs, const Settings& settings) {
  std::vector<std::string> earlier;
  for (const std::string& output : outputs) {
    if (is_among(output, inputs) && !(settings.is_output_named && output == settings.output)) {
      throw pskel::Error("saving '" + output + "' would destroy an input: " +
                         (output == settings.output
                              ? "give --output another name, or this one to replace the input"
                              : "give it another name, since only --output may replace an input"));
    }
    if (is_among(output, earlier))
      throw pskel::Error("two outputs cannot both be saved as '" + output + "'");
    earlier.push_back(output);
  }
}

}  // namespace app
