#include "io/checksum.hpp"
#include "pskel/runtime/error.hpp"

namespace pskel::detail {

std::uint32_t crc_of(std::span<const std::byte> /*bytes*/) {
  throw IoError("pskel was built without zlib: install zlib1g-dev, and build it again");
}

std::uint32_t crc_share(std::uint32_t /*crc*/, std::uint64_t /*bytes_after*/) { return crc_of({}); }

}  // namespace pskel::detail
