#include "pskel/runtime/check.hpp"

#include "runtime/cuda_api.hpp"
#include "runtime/text.hpp"

namespace pskel {

void check(int status, std::string_view what, std::source_location where) {
  if (status != detail::cuda_api::success) detail::log_and_throw(CudaError(status, what, where));
}

void check_last_error(std::string_view what, std::source_location where) {
  check(detail::cuda_api::take_last_error(), what, where);
}

void synchronize(std::source_location where) {
  detail::require_gpu();
  check(detail::cuda_api::synchronize_gpu(), "waiting for the GPU", where);
}

namespace detail {

void clear_last_error() noexcept { static_cast<void>(cuda_api::take_last_error()); }

bool log_failure(int status, std::string_view what, LogLevel level) noexcept {
  if (status == cuda_api::success) return true;
  clear_last_error();
  // A global that outlives main finds CUDA gone, and its memory already released with it.
  if (status == cuda_api::runtime_unloading) level = LogLevel::debug;
  log_parts(level, what, ": ", cuda_api::error_text(status), " (", cuda_api::error_name(status),
            ')');
  return false;
}

}  // namespace detail
}  // namespace pskel
