#include "support/state.hpp"

#include <vector>

#include "io/checksum.hpp"
#include "io/streams.hpp"

namespace app {

std::string fingerprint(std::span<const std::byte> bytes) {
  return std::to_string(pskel::detail::crc_of(bytes));
}

// A piece at a time, since the file may be larger than one rank's memory.
std::string file_fingerprint(const std::filesystem::path& path) {
  using namespace pskel::detail;
  return naming_file("load", path, [&] {
    InputFile file(path);
    std::uint32_t crc = 0;
    for (std::vector<std::byte> piece; file.bytes_left() > 0;) {
      piece.resize(std::min<std::uint64_t>(file.bytes_left(), 1 << 22));
      file.read(piece.data(), piece.size());
      crc ^= crc_share(crc_of(piece), file.bytes_left());
    }
    return std::to_string(crc);
  });
}

}  // namespace app
