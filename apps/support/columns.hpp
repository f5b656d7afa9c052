// Rodinia's input files: a square grid as one column of numbers, row after row.
#pragma once

#include <filesystem>
#include <pskel/containers/array.hpp>

namespace app {

// Reads such a file, or a .npy file. Blank lines, and text from a # on, are passed over.
pskel::Array<float, 2> load_square(const std::filesystem::path& path);

}  // namespace app
