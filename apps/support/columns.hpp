// Rodinia's input files: a square grid as one column of numbers, row after row.
#pragma once

#include <filesystem>
#include <pskel/containers/array.hpp>

namespace app {

// Reads such a file under any name, or a square grid in any format that `load` reads.
pskel::Array<float, 2> load_square(const std::filesystem::path& path);

}  // namespace app
