// The library's only door to CUDA. cuda_present.cpp forwards each call to the CUDA runtime, and
// cuda_absent.cpp stands in when there is no toolkit, so no other source needs an #ifdef.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "pskel/runtime/allocation.hpp"
#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "pskel/runtime/log.hpp"
#include "pskel/runtime/stream.hpp"

namespace pskel::detail::cuda_api {

// A cudaError_t. Being a type of its own, it cannot be dropped without a warning.
struct [[nodiscard]] Status {
  int code;

  operator int() const noexcept { return code; }
};

inline constexpr int success = 0;
inline constexpr int out_of_memory = 2;
inline constexpr int runtime_unloading = 4;
inline constexpr int driver_missing_or_old = 35;

struct Launch {
  const void* kernel;
  unsigned blocks;
  std::array<unsigned, 3> threads;
  std::size_t shared_bytes;
  StreamHandle stream;
  bool starts_early = false;  // While the kernel before is ending. It must then wait by itself.
};

// Memory as rows and planes.
struct Pitched {
  void* first;
  std::size_t row_bytes;
  std::size_t plane_rows;
};

const char* error_name(int code) noexcept;
const char* error_text(int code) noexcept;
Status take_last_error() noexcept;

Status count_gpus(int& count) noexcept;
Status describe_gpu(int index, GpuInfo& info);
Status get_gpu(int& index) noexcept;
Status set_gpu(int index) noexcept;
Status synchronize_gpu() noexcept;

Status free_bytes(std::size_t& bytes) noexcept;
Status allocate(Space space, void*& memory, std::size_t bytes) noexcept;
Status release(Space space, void* memory) noexcept;
Status pin(void* memory, std::size_t bytes) noexcept;
Status unpin(void* memory) noexcept;
Status locate(const void* memory, bool& on_gpu, int& gpu) noexcept;
Status symbol_address(const void* symbol, void*& address) noexcept;
Status copy(CopyDirection direction, void* destination, const void* source, std::size_t bytes,
            StreamHandle stream) noexcept;
// The size is the bytes of a row, and the counts of rows and of planes.
Status copy_box(CopyDirection direction, const Pitched& destination, const Pitched& source,
                std::array<std::size_t, 3> size, StreamHandle stream) noexcept;

StreamHandle thread_stream() noexcept;
Status create_stream(StreamHandle& stream, bool high_priority) noexcept;
Status destroy_stream(StreamHandle stream) noexcept;
Status synchronize_stream(StreamHandle stream) noexcept;
Status create_event(EventHandle& event) noexcept;
Status destroy_event(EventHandle event) noexcept;
Status record_event(EventHandle event, StreamHandle stream) noexcept;
Status synchronize_event(EventHandle event) noexcept;
Status wait_for_event(StreamHandle stream, EventHandle event) noexcept;
Status milliseconds_between(EventHandle start, EventHandle stop, float& milliseconds) noexcept;

Status local_bytes(const void* kernel, std::size_t& bytes) noexcept;
// What the kernel's source was compiled for, such as 90. The GPU may be newer.
Status source_architecture(const void* kernel, int& architecture) noexcept;
Status resident_blocks(const void* kernel, int threads, std::size_t shared_bytes,
                       int& blocks) noexcept;
Status allow_shared_bytes(const void* kernel, std::size_t bytes) noexcept;
Status launch(const Launch& shape, void** arguments) noexcept;

void push_range(const char* name) noexcept;
void pop_range() noexcept;

}  // namespace pskel::detail::cuda_api

namespace pskel::detail {

// For failures that must not throw, as in destructors: logs the status and returns whether it
// was success.
bool log_failure(int status, std::string_view what, LogLevel level = LogLevel::error) noexcept;

// Clears CUDA's record of a failure that is being reported, lest a later check report it again.
void clear_last_error() noexcept;

template <class Failure>
[[noreturn]] void log_and_throw(const Failure& failure) {
  clear_last_error();
  log(LogLevel::error, failure.what());
  throw failure;
}

}  // namespace pskel::detail
