#include "pskel/runtime/copy.hpp"

#include "pskel/runtime/check.hpp"
#include "pskel/runtime/symbol.hpp"
#include "runtime/cuda_api.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {

void check_part(std::size_t first, std::size_t count, std::size_t size) {
  if (first > size || count > size - first) {
    throw ShapeError(text("cannot take ", count, " elements from index ", first, " of ", size));
  }
}

void check_copy_sizes(CopyDirection direction, std::size_t destination, std::size_t source) {
  if (destination != source) {
    throw ShapeError(text("cannot copy from ", to_string(direction), ": the destination has ",
                          destination, " elements and the source has ", source));
  }
}

void queue_copy(CopyDirection direction, void* destination, const void* source, std::size_t bytes,
                StreamHandle stream, std::source_location where) {
  if (bytes == 0) return;
  require_gpu();
  log_parts(LogLevel::debug, "copying ", bytes, " bytes from ", to_string(direction));
  const int status = cuda_api::copy(direction, destination, source, bytes, stream);
  if (status != cuda_api::success) log_and_throw(CudaCopyError(status, direction, bytes, where));
}

void copy_bytes(CopyDirection direction, void* destination, const void* source, std::size_t bytes,
                StreamHandle stream, std::source_location where) {
  if (bytes == 0) return;
  const ProfileRange range(direction == CopyDirection::host_to_device   ? "pskel upload"
                           : direction == CopyDirection::device_to_host ? "pskel download"
                                                                        : "pskel device copy");
  queue_copy(direction, destination, source, bytes, stream, where);
  const int status = cuda_api::synchronize_stream(stream);
  if (status != cuda_api::success) log_and_throw(CudaCopyError(status, direction, bytes, where));
}

void check_symbol_size(std::size_t values, std::size_t capacity) {
  if (values > capacity) {
    throw ShapeError(text("cannot copy ", values, " elements to a symbol that holds ", capacity));
  }
}

void write_symbols(std::initializer_list<SymbolWrite> writes, std::source_location where) {
  require_gpu();
  const auto address_of = [&](const SymbolWrite& write) {
    void* address = nullptr;
    check(cuda_api::symbol_address(write.symbol, address),
          "finding a symbol, which must be a __constant__ or __device__ variable", where);
    return address;
  };
  for (const SymbolWrite& write : writes) address_of(write);
  for (const SymbolWrite& write : writes) {
    copy_bytes(CopyDirection::host_to_device, address_of(write), write.bytes.data(),
               write.bytes.size(), thread_stream(), where);
  }
}

}  // namespace pskel::detail
