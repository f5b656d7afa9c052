// Room for cells that are not yet written.
#pragma once

#include "pskel/runtime/config.hpp"

namespace pskel::detail {

// A cell need not have a default constructor, so the union keeps any from being called.
template <class T, int Count>
struct Slots {
  union {
    T cells[Count];
  };

  PSKEL_INLINE Slots() {}  // NOLINT(modernize-use-equals-default): that would be deleted.
  PSKEL_INLINE T& operator[](int index) { return cells[index]; }
  PSKEL_INLINE const T& operator[](int index) const { return cells[index]; }
};

}  // namespace pskel::detail
