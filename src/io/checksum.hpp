// CRC-32, from zlib. Built without it, these throw.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace pskel::detail {

std::uint32_t crc_of(std::span<const std::byte> bytes);

// What a piece with this CRC adds, by exclusive or, to that of a whole in which so many bytes
// follow it. So the pieces may be summed in any order, and by several processes.
std::uint32_t crc_share(std::uint32_t crc, std::uint64_t bytes_after);

}  // namespace pskel::detail
