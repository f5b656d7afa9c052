// A file that every process writes its own cells into.
#pragma once

#include <filesystem>
#include <string>

#include "pskel/execution/operand.hpp"

namespace pskel::detail {

// Writes the whole file, or leaves what was there. The header comes before the cells.
void write_shares(const std::filesystem::path& path, const Operand& operand,
                  const std::string& header);

}  // namespace pskel::detail
