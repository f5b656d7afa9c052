// What checked mode and PSKEL_CHECK_INDICES find. The host throws at once. The device only makes
// a note for the host to read, because a failed device assertion would ruin the CUDA context.
#pragma once

#include "pskel/containers/geometry.hpp"

namespace pskel::detail {

struct Fault {
  enum Kind { none, outside_mask, outside_container };

  int kind = none;
  int rank = 0;
  Point asked;    // The offset, or the index.
  Point context;  // The cell that was being updated, or the container's extent.
  int radius = 0;
  bool is_star = false;
  int entries = -1;  // How many a run-time Mask has.
};

// Throws the ShapeError that describes `fault`.
[[noreturn]] void throw_fault(const Fault& fault);

PSKEL_FN inline void raise_fault(const Fault& fault, [[maybe_unused]] Fault* note) {
#ifdef __CUDA_ARCH__
  if (note == nullptr) __trap();  // A user's own kernel: no run is there to read a note.
  if (atomicCAS(&note->kind, Fault::none, fault.kind) == Fault::none) *note = fault;
#else
  throw_fault(fault);
#endif
}

#ifdef PSKEL_CHECK_INDICES
constexpr bool checks_indices = true;
#else
constexpr bool checks_indices = false;
#endif

// Whether `index` may be used. Without PSKEL_CHECK_INDICES, every index is taken on trust.
PSKEL_INLINE bool check_index([[maybe_unused]] Point index, [[maybe_unused]] Shape shape,
                              [[maybe_unused]] Fault* note = nullptr) {
#ifdef PSKEL_CHECK_INDICES
  if (!Box{{}, shape.extent}.contains(index)) {
    raise_fault({Fault::outside_container, shape.rank, index, shape.extent}, note);
    return false;
  }
#endif
  return true;
}

}  // namespace pskel::detail
