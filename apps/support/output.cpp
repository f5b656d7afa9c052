#include "support/output.hpp"

#include <filesystem>
#include <set>

#include "io/lines.hpp"

namespace app {

bool is_picture_path(const std::string& path) {
  const std::string ending =
      pskel::detail::lower_case(std::filesystem::path(path).extension().string());
  return ending == ".png" || ending == ".jpg" || ending == ".jpeg" || ending == ".ppm";
}

Output picture_output(const std::string& path, const Painter& painter, std::int64_t zoom) {
  const auto with_picture = [=](const auto& use) {
    return [=] {
      if (const Picture picture = painter(); !picture.empty()) use(enlarge(picture, zoom));
    };
  };
  return {path, with_picture([=](const Picture& picture) { check_save_path(path, picture); }),
          with_picture([=](const Picture& picture) { save(path, picture); })};
}

void check_outputs(const std::vector<Output>& outputs) {
  std::set<std::filesystem::path> files;
  for (const Output& output : outputs) {
    output.check();
    if (!files.insert(weakly_canonical(std::filesystem::absolute(output.path))).second) {
      throw pskel::Error("two outputs cannot both be saved as '" + output.path + "'");
    }
  }
}

}  // namespace app
