// Finds the Args inside a functor that the library cannot look into.
#pragma once

#include "pskel/containers/fault.hpp"
#include "pskel/containers/storage.hpp"

namespace pskel::detail {

// While one of these lives, every Args that this thread copies is uploaded, and the copy points at
// the device cells. So one copy of a functor is ready for the GPU, however deep its Args lie.
struct ArgsRecorder {
  ArgsRecorder(Transfers& run_transfers, Fault* run_note);
  ~ArgsRecorder();
  ArgsRecorder(const ArgsRecorder&) = delete;
  ArgsRecorder& operator=(const ArgsRecorder&) = delete;

  Transfers& transfers;
  Fault* note;
};

}  // namespace pskel::detail
