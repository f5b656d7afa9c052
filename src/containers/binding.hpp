// Finds the Args and Views inside a functor that the library cannot look into.
#pragma once

#include <memory>

#include "pskel/containers/fault.hpp"
#include "pskel/containers/grid.hpp"
#include "pskel/runtime/buffer.hpp"

namespace pskel::detail {

using CopyFunction = std::shared_ptr<void> (*)(const void* functor);

// A copy of a functor that is ready to run on one side. While it is being made, each Args or View
// that is copied with it offers itself, however deep it lies, and is brought to that side.
class Binding {
 public:
  struct Terms {
    Side side;
    Transfers& transfers;
    const Grid* written;  // A View of this grid is refused.
    bool notes_faults;    // Whether the kernels check their reads.
  };

  Binding(const void* functor, CopyFunction copy, const Terms& terms);

  void* functor() const { return copy_.get(); }

  // Where a kernel on the GPU notes a fault; null if none is looked for, and on the CPU.
  Fault* note() const { return const_cast<Fault*>(note_.data()); }

  // If there is a note, waits for the stream's work and reads it.
  void throw_any_fault(StreamHandle stream) const;

  // The binding that this thread is making, if any, and its terms.
  struct Open {
    const Terms& terms;
    Fault* note;
  };
  static const Open* open();

 private:
  DeviceBuffer<Fault> note_;
  std::shared_ptr<void> copy_;
};

}  // namespace pskel::detail
