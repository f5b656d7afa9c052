// Keeps a run from saving over a file that it needs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/settings.hpp"

namespace app {

// Whatever the spelling, and through links. The file need not exist yet.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

bool is_among(const std::filesystem::path& path, const std::vector<std::string>& others);

// Throws if two outputs are one file, or if an output is an input. Only a file that the user gave
// to --output may be an input too.
void refuse_shared_files(const std::vector<std::string>& inputs,
                         const std::vector<std::string>& outputs, const Settings& settings);

}  // namespace app
