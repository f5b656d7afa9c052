// The host's side of the checks on classic kernels.
#pragma once

#include "pskel/classic/adapter/call.hpp"

namespace pskel::detail::classic {

[[noreturn]] void refuse_changed_arguments();

// For runs that take many cells at once: none may read a cell that another writes.
void require_separate_grids(const Handle& input, const Handle& output, std::size_t reach);

}  // namespace pskel::detail::classic
