// The check of an index into an Args or a View.
//
// A check that may throw keeps a loop from being vectorised. So the CPU's engines first audit a box
// of cells: they call the functor, drop its results, and only ask whether any index was bad. The
// compiler keeps nothing of that loop but the comparisons. If none was, they update the box with no
// checks.
#pragma once

#include <cstdint>
#include <type_traits>

#include "pskel/containers/fault.hpp"

namespace pskel::detail {

enum class Checking {
  at_once,    // A bad index throws.
  rehearsal,  // The same, and any index sets `table_was_read`.
  audit,      // It sets `audit_verdict`, and the first cell is read in its place.
  done,       // An audit has found that none will be bad.
};

// This thread's way of checking. It is declared const because it never changes within a kernel,
// so a kernel that says which way it runs under is left with that way's code alone.
[[gnu::const]] Checking checking() noexcept;

// Sets it for as long as this lives, which must be no longer than one call of a kernel.
class CheckingScope {
 public:
  explicit CheckingScope(Checking way) noexcept;
  ~CheckingScope();
  CheckingScope(const CheckingScope&) = delete;
  CheckingScope& operator=(const CheckingScope&) = delete;
};

template <Checking Way>
inline __attribute__((always_inline)) void assume_checking() {
  if (checking() != Way) __builtin_unreachable();
}

// A type of its own, so that the compiler knows it from every cell and keeps it in a register.
enum class Verdict : unsigned { sound, faulty };
inline thread_local Verdict audit_verdict = Verdict::sound;
inline thread_local bool table_was_read = false;

// In 32 bits where the index has no more, since a vector holds twice as many of those.
template <class Integer>
PSKEL_INLINE bool is_outside(Integer index, Index extent) {
  using Unsigned = std::conditional_t<sizeof(Integer) <= 4, std::uint32_t, std::uint64_t>;
  return static_cast<Unsigned>(index) >= static_cast<Unsigned>(extent);
}

// What an audit reads in place of a cell that it has no way to.
template <class T>
T* stand_in() {
  alignas(T) static unsigned char zeros[sizeof(T)];
  return reinterpret_cast<T*>(zeros);
}

// The cell at an index of a dense container.
template <class T, class... Indices>
PSKEL_INLINE T& checked_cell(T* cells, Point extent, const Alarm& alarm, Indices... indices) {
  const Point index = make_point(indices...);
  const Index offset = dense_strides(extent).offset(index);
  unsigned outside = 0;
  int axis = 0;
  ((outside |= is_outside(indices, extent[axis++]) ? 1 : 0), ...);
#ifndef __CUDA_ARCH__
  if (checking() == Checking::done) return cells[offset];
  if (checking() == Checking::audit) {
    outside |= cells == nullptr ? 1 : 0;
    audit_verdict = Verdict{static_cast<unsigned>(audit_verdict) | outside};
    return (cells != nullptr ? cells : stand_in<T>())[outside != 0 ? 0 : offset];
  }
  if (checking() == Checking::rehearsal) table_was_read = true;
#endif
  if (outside != 0) alarm.raise({Fault::outside_container, sizeof...(Indices), index, extent});
  return cells[offset];
}

}  // namespace pskel::detail
