// A number that stands for a text. Unlike std::hash, it is the same in every program.
#pragma once

#include <cstdint>
#include <string_view>

namespace pskel::detail {

// FNV-1a. Pass an earlier result to go on from it.
constexpr std::uint64_t hash_of(std::string_view letters, std::uint64_t hash = 0xcbf29ce484222325) {
  for (const char letter : letters)
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return hash;
}

}  // namespace pskel::detail
