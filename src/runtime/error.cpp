#include "pskel/runtime/error.hpp"

#include "runtime/cuda_api.hpp"
#include "runtime/text.hpp"

namespace pskel {

namespace cuda_api = detail::cuda_api;

CudaError::CudaError(int code, std::string_view message, std::source_location where)
    : Error(detail::text(message, ": ", cuda_api::error_text(code), " (",
                         cuda_api::error_name(code), ", code ", code, ") at ", where.file_name(),
                         ':', where.line())),
      code_(code),
      message_(std::make_shared<const std::string>(message)),
      where_(where) {}

const char* CudaError::name() const noexcept { return cuda_api::error_name(code_); }
const char* CudaError::text() const noexcept { return cuda_api::error_text(code_); }

CudaMallocError::CudaMallocError(int code, std::size_t bytes_asked, std::size_t bytes_free,
                                 std::source_location where)
    : CudaError(code, detail::text("allocating ", bytes_asked, " bytes with ", bytes_free, " free"),
                where),
      bytes_asked_(bytes_asked),
      bytes_free_(bytes_free) {}

std::string_view to_string(CopyDirection direction) {
  if (direction == CopyDirection::host_to_device) return "host to device";
  return direction == CopyDirection::device_to_host ? "device to host" : "device to device";
}

CudaCopyError::CudaCopyError(int code, CopyDirection direction, std::size_t bytes,
                             std::source_location where)
    : CudaError(code, detail::text("copying ", bytes, " bytes from ", to_string(direction)), where),
      direction_(direction),
      bytes_(bytes) {}

}  // namespace pskel
