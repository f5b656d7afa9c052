// Finds the Args and Views inside a functor that the library cannot look into.
#pragma once

#include <memory>

#include "pskel/containers/fault.hpp"
#include "pskel/containers/grid.hpp"
#include "runtime/mailbox.hpp"

namespace pskel::detail {

using CopyFunction = std::shared_ptr<void> (*)(const void* functor);

// A copy of a functor that is ready to run on one side. While it is being made, each Args or View
// that is copied with it offers itself, however deep it lies, and is brought to that side.
class Binding {
 public:
  struct Terms {
    Side side;
    Transfers& transfers;
    const Grid* written;  // A functor that holds this grid's cells is refused.
  };

  Binding(const void* functor, CopyFunction copy, const Terms& terms);

  void* functor() const { return copy_.get(); }

  // Whether a kernel on the GPU has recorded a fault so far. It does not wait for any.
  bool has_fault() const;

  // Call these once the kernels have ended.
  void throw_any_fault() const;
  void forget_fault() const { *record_ = {}; }

  // The binding that this thread is making, if any.
  struct Open {
    const Terms& terms;
    Fault* record;

    // `what` is "a view", for example.
    void refuse_if_written(const Storage& cells, const char* what) const;
  };
  static const Open* open();

 private:
  std::unique_ptr<Fault, ReturnMailbox> record_;  // Null on the CPU.
  std::shared_ptr<void> copy_;
};

}  // namespace pskel::detail
