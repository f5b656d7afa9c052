#include "support/state.hpp"

#include "support/files.hpp"
#include "support/zlib.hpp"

namespace app {

std::string fingerprint(std::span<const std::byte> bytes) {
  return std::to_string(checksum({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
}

// A piece at a time, since the file may be larger than one process's memory.
std::string file_fingerprint(const std::filesystem::path& path) {
  std::uint32_t so_far = 0;
  read_pieces(path, [&](std::string_view piece) { so_far = checksum(piece, so_far); });
  return std::to_string(so_far);
}

}  // namespace app
