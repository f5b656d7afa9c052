// A classic kernel on the CPU's threads.
#pragma once

#include "pskel/classic/adapter/call.hpp"

namespace pskel::detail::classic {

// Refuses a count that makes no sense, and chooses for 0.
int threads_for(std::size_t asked);

void step_on_threads(const CpuKernel& kernel, const Step& step, int threads);

}  // namespace pskel::detail::classic
