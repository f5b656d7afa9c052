#include <zlib.h>

#include "io/checksum.hpp"

namespace pskel::detail {

std::uint32_t crc_of(std::span<const std::byte> bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::uint32_t crc_share(std::uint32_t crc, std::uint64_t bytes_after) {
  return crc32_combine(crc, 0, static_cast<z_off_t>(bytes_after));
}

}  // namespace pskel::detail
