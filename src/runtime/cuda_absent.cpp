// The door to CUDA in a build that has none: every call fails as if the machine had no GPU.
#include "runtime/cuda_api.hpp"

bool pskel::built_with_cuda() noexcept { return false; }

namespace pskel::detail::cuda_api {

constexpr Status no_device{100};

const char* error_name(int) noexcept { return "cudaError"; }
const char* error_text(int) noexcept { return "pskel was built without CUDA"; }
Status take_last_error() noexcept { return {success}; }

Status count_gpus(int&) noexcept { return no_device; }
Status describe_gpu(int, GpuInfo&) { return no_device; }
Status get_gpu(int&) noexcept { return no_device; }
Status set_gpu(int) noexcept { return no_device; }
Status synchronize_gpu() noexcept { return no_device; }

Status free_bytes(std::size_t&) noexcept { return no_device; }
Status allocate(Space, void*&, std::size_t) noexcept { return no_device; }
Status release(Space, void*) noexcept { return no_device; }
Status pin(void*, std::size_t) noexcept { return no_device; }
Status unpin(void*) noexcept { return no_device; }
Status locate(const void*, bool&, int&) noexcept { return no_device; }
Status symbol_address(const void*, void*&) noexcept { return no_device; }
Status copy(CopyDirection, void*, const void*, std::size_t, StreamHandle) noexcept {
  return no_device;
}
Status copy_box(CopyDirection, const Pitched&, const Pitched&, std::array<std::size_t, 3>,
                StreamHandle) noexcept {
  return no_device;
}

StreamHandle thread_stream() noexcept { return nullptr; }
Status create_stream(StreamHandle&, bool) noexcept { return no_device; }
Status destroy_stream(StreamHandle) noexcept { return no_device; }
Status synchronize_stream(StreamHandle) noexcept { return no_device; }
Status create_event(EventHandle&) noexcept { return no_device; }
Status destroy_event(EventHandle) noexcept { return no_device; }
Status record_event(EventHandle, StreamHandle) noexcept { return no_device; }
Status synchronize_event(EventHandle) noexcept { return no_device; }
Status wait_for_event(StreamHandle, EventHandle) noexcept { return no_device; }
Status milliseconds_between(EventHandle, EventHandle, float&) noexcept { return no_device; }

Status local_bytes(const void*, std::size_t&) noexcept { return no_device; }
Status source_architecture(const void*, int&) noexcept { return no_device; }
Status resident_blocks(const void*, int, std::size_t, int&) noexcept { return no_device; }
Status allow_shared_bytes(const void*, std::size_t) noexcept { return no_device; }
Status launch(const Launch&, void**) noexcept { return no_device; }

void push_range(const char*) noexcept {}
void pop_range() noexcept {}

}  // namespace pskel::detail::cuda_api
