// The terms of each call that the processes make together.
#pragma once

#include <filesystem>

#include "pskel/distributed/terms.hpp"
#include "pskel/execution/run.hpp"

namespace pskel::detail {

class MpiShare;

Terms operator+(Terms first, const Terms& more);

Terms terms_of(const MpiShare& share);
Terms terms_of(const char* call, const Operand& grid);
Terms terms_of(const char* call, const std::filesystem::path& path);

// What the caller of a run chose. The device, the threads and the plan may differ by process.
Terms terms_of(const char* call, const Run& run, const Program& program);

}  // namespace pskel::detail
