// The host's side of the checks on classic kernels.
#pragma once

#include "pskel/classic/adapter/job.hpp"

namespace pskel::detail::classic {

// While it lives, this thread may run a fast loop.
struct Unchecked {
  Unchecked();
  ~Unchecked();
  Unchecked(const Unchecked&) = delete;
  Unchecked& operator=(const Unchecked&) = delete;
};

[[noreturn]] void refuse_changed_arguments();

// For runs that take many cells at once: none may read a cell that another writes.
void require_separate_grids(const Handle& input, const Handle& output, std::size_t reach);

}  // namespace pskel::detail::classic
