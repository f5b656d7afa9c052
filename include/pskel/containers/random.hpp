// Random numbers that are a function of a counter, so that any thread can make any of them.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "pskel/runtime/config.hpp"

namespace pskel::detail {

struct Counter {
  std::uint32_t a;
  std::uint32_t b;
  std::uint32_t c;
  std::uint32_t d;
};

// Philox-4x32, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
// (2011). The rounds are a recursion, since a loop would keep the loop over cells from vectorising.
template <int Rounds = 10>
PSKEL_INLINE constexpr Counter philox(Counter words, std::uint32_t key_low,
                                      std::uint32_t key_high) {
  if constexpr (Rounds == 0) {
    return words;
  } else {
    const std::uint64_t first = std::uint64_t{0xd2511f53} * words.a;
    const std::uint64_t second = std::uint64_t{0xcd9e8d57} * words.c;
    return philox<Rounds - 1>({static_cast<std::uint32_t>(second >> 32) ^ words.b ^ key_low,
                               static_cast<std::uint32_t>(second),
                               static_cast<std::uint32_t>(first >> 32) ^ words.d ^ key_high,
                               static_cast<std::uint32_t>(first)},
                              key_low + 0x9e3779b9, key_high + 0xbb67ae85);
  }
}

// Uniform in [0, 1). It takes only as many bits as Real holds, so that none rounds up to 1.
template <class Real>
PSKEL_INLINE Real uniform(std::uint64_t seed, std::uint32_t draw, int x, int y, int z,
                          std::uint64_t step) {
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "pskel: random gives a float or a double");
  // The counter has no room for the draw or the step's high half. Times a large odd number, they
  // move the key far from those of nearby seeds.
  const std::uint64_t key = seed + (step >> 32 << 32 | draw) * 0x9e3779b97f4a7c15U;
  const Counter bits =
      philox({static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y),
              static_cast<std::uint32_t>(z), static_cast<std::uint32_t>(step)},
             static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32));
  if constexpr (std::is_same_v<Real, float>) {
    return static_cast<float>(static_cast<int>(bits.a >> 8)) * 0x1p-24F;
  } else {
    return static_cast<double>(std::int64_t{bits.a} << 21 | bits.b >> 11) * 0x1p-53;
  }
}

}  // namespace pskel::detail
