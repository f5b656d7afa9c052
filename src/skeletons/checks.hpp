// Whether a skeleton's arguments are sound. These checks throw, and change nothing.
#pragma once

#include "pskel/engines/program.hpp"
#include "pskel/execution/run.hpp"

namespace pskel::detail {

void check_options(const RunOptions& options);

// Throws unless both have one shape, and lie in the same processes. A number of 0 is left unsaid.
void check_alike(const char* what, std::size_t number, const Operand& other, const Operand& grid);

void check_run(const Run& run, const Program& program);

}  // namespace pskel::detail
