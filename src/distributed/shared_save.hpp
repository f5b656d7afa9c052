// A file that every process writes its own cells into.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "pskel/skeletons/operand.hpp"

namespace pskel::detail {

// Writes the whole file, or leaves what was there. All the processes call `make_header` while the
// disk takes their cells, and it gives the `header_bytes` that come before those.
void write_shares(const std::filesystem::path& path, const Operand& operand,
                  std::size_t header_bytes, const std::function<std::string()>& make_header);

}  // namespace pskel::detail
