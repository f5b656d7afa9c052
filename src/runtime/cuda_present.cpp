#include <cuda_runtime_api.h>
#include <nvtx3/nvToolsExt.h>

#include "runtime/cuda_api.hpp"

bool pskel::built_with_cuda() noexcept { return true; }

namespace pskel::detail::cuda_api {

static_assert(success == cudaSuccess && out_of_memory == cudaErrorMemoryAllocation &&
              runtime_unloading == cudaErrorCudartUnloading &&
              driver_missing_or_old == cudaErrorInsufficientDriver);

const char* error_name(int code) noexcept {
  return cudaGetErrorName(static_cast<cudaError_t>(code));
}

const char* error_text(int code) noexcept {
  return cudaGetErrorString(static_cast<cudaError_t>(code));
}

Status take_last_error() noexcept { return {cudaGetLastError()}; }

Status count_gpus(int& count) noexcept { return {cudaGetDeviceCount(&count)}; }

Status describe_gpu(int index, GpuInfo& info) {
  cudaDeviceProp properties{};
  const cudaError_t status = cudaGetDeviceProperties(&properties, index);
  info = {.index = index,
          .name = properties.name,
          .compute_capability = 10 * properties.major + properties.minor,
          .multiprocessors = properties.multiProcessorCount,
          .memory_bytes = properties.totalGlobalMem,
          .shared_bytes_per_block = properties.sharedMemPerBlockOptin};
  return {status};
}

Status get_gpu(int& index) noexcept { return {cudaGetDevice(&index)}; }
Status set_gpu(int index) noexcept { return {cudaSetDevice(index)}; }
Status synchronize_gpu() noexcept { return {cudaDeviceSynchronize()}; }

Status free_bytes(std::size_t& bytes) noexcept {
  std::size_t total = 0;
  return {cudaMemGetInfo(&bytes, &total)};
}

Status allocate(Space space, void*& memory, std::size_t bytes) noexcept {
  return {space == Space::device ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes)};
}

Status release(Space space, void* memory) noexcept {
  return {space == Space::device ? cudaFree(memory) : cudaFreeHost(memory)};
}

Status pin(void* memory, std::size_t bytes) noexcept {
  return {cudaHostRegister(memory, bytes, cudaHostRegisterPortable)};
}

Status unpin(void* memory) noexcept { return {cudaHostUnregister(memory)}; }

Status locate(const void* memory, bool& on_gpu, int& gpu) noexcept {
  cudaPointerAttributes attributes{};
  const cudaError_t status = cudaPointerGetAttributes(&attributes, memory);
  on_gpu = attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged;
  gpu = attributes.device;
  return {status};
}

Status symbol_address(const void* symbol, void*& address) noexcept {
  return {cudaGetSymbolAddress(&address, symbol)};
}

namespace {

cudaMemcpyKind kind_of(CopyDirection direction) {
  if (direction == CopyDirection::host_to_device) return cudaMemcpyHostToDevice;
  return direction == CopyDirection::device_to_host ? cudaMemcpyDeviceToHost
                                                    : cudaMemcpyDeviceToDevice;
}

}  // namespace

Status copy(CopyDirection direction, void* destination, const void* source, std::size_t bytes,
            StreamHandle stream) noexcept {
  return {cudaMemcpyAsync(destination, source, bytes, kind_of(direction), stream)};
}

Status copy_box(CopyDirection direction, const Pitched& destination, const Pitched& source,
                std::array<std::size_t, 3> size, StreamHandle stream) noexcept {
  cudaMemcpy3DParms copy{};
  copy.dstPtr = {destination.first, destination.row_bytes, size[0], destination.plane_rows};
  copy.srcPtr = {source.first, source.row_bytes, size[0], source.plane_rows};
  copy.extent = {size[0], size[1], size[2]};
  copy.kind = kind_of(direction);
  return {cudaMemcpy3DAsync(&copy, stream)};
}

StreamHandle thread_stream() noexcept { return cudaStreamPerThread; }

Status create_stream(StreamHandle& stream, bool high_priority) noexcept {
  return {cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, high_priority ? -1 : 0)};
}

Status destroy_stream(StreamHandle stream) noexcept { return {cudaStreamDestroy(stream)}; }
Status synchronize_stream(StreamHandle stream) noexcept { return {cudaStreamSynchronize(stream)}; }
Status create_event(EventHandle& event) noexcept { return {cudaEventCreate(&event)}; }
Status destroy_event(EventHandle event) noexcept { return {cudaEventDestroy(event)}; }
Status synchronize_event(EventHandle event) noexcept { return {cudaEventSynchronize(event)}; }

Status record_event(EventHandle event, StreamHandle stream) noexcept {
  return {cudaEventRecord(event, stream)};
}

Status wait_for_event(StreamHandle stream, EventHandle event) noexcept {
  return {cudaStreamWaitEvent(stream, event)};
}

Status milliseconds_between(EventHandle start, EventHandle stop, float& milliseconds) noexcept {
  return {cudaEventElapsedTime(&milliseconds, start, stop)};
}

Status local_bytes(const void* kernel, std::size_t& bytes) noexcept {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel);
  bytes = attributes.localSizeBytes;
  return {status};
}

Status source_architecture(const void* kernel, int& architecture) noexcept {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel);
  architecture = attributes.ptxVersion;
  return {status};
}

Status resident_blocks(const void* kernel, int threads, std::size_t shared_bytes,
                       int& blocks) noexcept {
  return {cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes)};
}

Status allow_shared_bytes(const void* kernel, std::size_t bytes) noexcept {
  return {cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(bytes))};
}

Status launch(const Launch& shape, void** arguments) noexcept {
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{
      .gridDim = dim3(shape.blocks),
      .blockDim = {shape.threads[0], shape.threads[1], shape.threads[2]},
      .dynamicSmemBytes = shape.shared_bytes,
      .stream = shape.stream,
      .attrs = &early,
      .numAttrs = shape.starts_early ? 1U : 0U};
  return {cudaLaunchKernelExC(&config, shape.kernel, arguments)};
}

void push_range(const char* name) noexcept { nvtxRangePushA(name); }
void pop_range() noexcept { nvtxRangePop(); }

}  // namespace pskel::detail::cuda_api
