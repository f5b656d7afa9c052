// Sets the calling thread's way of checking indices.
#pragma once

#include "pskel/containers/index_check.hpp"

namespace pskel::detail {

// It holds for as long as this lives, which must be no longer than one call of a kernel.
class CheckingScope {
 public:
  explicit CheckingScope(Checking way) noexcept;
  ~CheckingScope();
  CheckingScope(const CheckingScope&) = delete;
  CheckingScope& operator=(const CheckingScope&) = delete;
};

}  // namespace pskel::detail
