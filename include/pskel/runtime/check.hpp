// Turns CUDA's status codes into exceptions.
#pragma once

#include <source_location>
#include <string_view>

#include "pskel/runtime/error.hpp"

namespace pskel {

/// Logs and throws a CudaError unless `status`, a `cudaError_t`, is success.
void check(int status, std::string_view what,
           std::source_location where = std::source_location::current());

/// Checks this thread's last CUDA status. Call it after launching a kernel of your own.
void check_last_error(std::string_view what,
                      std::source_location where = std::source_location::current());

/// Waits for all work on the current GPU, and throws if any of it failed.
void synchronize(std::source_location where = std::source_location::current());

}  // namespace pskel
