// What the apps take from zlib. In a build without it, these throw.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace app {

std::string compressed(std::string_view bytes);

// The CRC-32 of these bytes, after any others whose CRC-32 is `so_far`.
std::uint32_t checksum(std::string_view bytes, std::uint32_t so_far = 0);

}  // namespace app
