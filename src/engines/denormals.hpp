// Makes the calling thread treat denormal numbers as zero, for as long as this lives.
#pragma once

#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "pskel/runtime/error.hpp"

namespace pskel::detail {

class DenormalFlush {
 public:
  explicit DenormalFlush(bool wanted) : wanted_(wanted) {
    if (!wanted) return;
    before_ = mode() & flush_bits;
    set_mode(mode() | flush_bits);
  }

  // The other bits stay as the functor left them, like those of any other arithmetic.
  ~DenormalFlush() {
    if (wanted_) set_mode((mode() & ~flush_bits) | before_);
  }

  DenormalFlush(const DenormalFlush&) = delete;
  DenormalFlush& operator=(const DenormalFlush&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr std::uint64_t flush_bits = 0x8040;  // MXCSR: for results, and for operands.
  static std::uint64_t mode() { return _mm_getcsr(); }
  static void set_mode(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#else
  static constexpr std::uint64_t flush_bits = 0;
  static std::uint64_t mode() { throw DeviceError("flush_denormals needs an x86-64 CPU"); }
  static void set_mode(std::uint64_t /*bits*/) {}
#endif

  bool wanted_;
  std::uint64_t before_ = 0;
};

}  // namespace pskel::detail
