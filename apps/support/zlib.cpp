#include "support/zlib.hpp"

#include <new>
#include <pskel/runtime/error.hpp>
#include <vector>

#ifndef PSKEL_NO_ZLIB
#include <zlib.h>
#endif

namespace app {

#ifdef PSKEL_NO_ZLIB

std::string compressed(std::string_view /*bytes*/) {
  throw pskel::IoError("the apps were built without zlib: install zlib1g-dev and build them again");
}

std::uint32_t checksum(std::string_view bytes, std::uint32_t /*so_far*/) {
  return compressed(bytes).size();
}

#else

std::string compressed(std::string_view bytes) {
  constexpr int effort = 4;  // Of 9. More is slow, and saves little.
  std::vector<Bytef> packed(compressBound(bytes.size()));
  uLongf length = packed.size();
  const auto* const source = reinterpret_cast<const Bytef*>(bytes.data());
  if (compress2(packed.data(), &length, source, bytes.size(), effort) != Z_OK)
    throw std::bad_alloc();
  return {packed.begin(), packed.begin() + static_cast<std::ptrdiff_t>(length)};
}

std::uint32_t checksum(std::string_view bytes, std::uint32_t so_far) {
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

#endif

}  // namespace app
