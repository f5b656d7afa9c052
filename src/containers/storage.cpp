#include "pskel/containers/storage.hpp"

#include <limits>
#include <utility>

#include "pskel/runtime/check.hpp"
#include "pskel/runtime/copy.hpp"
#include "runtime/cuda_api.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

std::size_t bytes_of(const Shape& shape, std::size_t cell_bytes) {
  const Index plane = shape.extent.x * shape.extent.y;
  if (plane > 0 && shape.extent.z > std::numeric_limits<Index>::max() / plane) {
    throw ShapeError(
        text("a grid of ", to_string(shape), " has more cells than 64 bits can count"));
  }
  return checked_bytes(shape.extent.volume(), cell_bytes);
}

// The GPU that holds `cells`. A host pointer taken for a device one would crash a later kernel.
int gpu_holding(const void* cells) {
  require_gpu();
  bool on_gpu = false;
  int gpu = 0;
  check(cuda_api::locate(cells, on_gpu, gpu), "finding which GPU holds a pointer");
  if (!on_gpu) throw DeviceError("wrap_device was given host memory: use wrap for that");
  return gpu;
}

}  // namespace

Storage::Storage(Shape shape, std::size_t cell_bytes)
    : shape_(shape), cell_bytes_(cell_bytes), bytes_(bytes_of(shape, cell_bytes)) {
  provide(Side::host);
}

Storage::Storage(Shape shape, std::size_t cell_bytes, Side side, void* borrowed)
    : shape_(shape), cell_bytes_(cell_bytes), bytes_(bytes_of(shape, cell_bytes)) {
  if (bytes_ == 0) return;
  if (borrowed == nullptr) {
    throw Error(text("cannot wrap a null pointer as a grid of ", to_string(shape)));
  }
  if (side == Side::device) gpu_ = gpu_holding(borrowed);
  half(side) = {{}, borrowed, true};
}

bool Storage::overlaps(const Storage& other) const noexcept {
  if (this == &other) return true;
  // Two that own their cells are apart, and another thread may be allocating a side of theirs.
  for (const Side side : {Side::host, Side::device}) {
    if (!is_borrowed(side) && !other.is_borrowed(side)) continue;
    const auto mine = reinterpret_cast<std::uintptr_t>(cells(side));
    const auto theirs = reinterpret_cast<std::uintptr_t>(other.cells(side));
    if (mine != 0 && theirs != 0 && mine < theirs + other.bytes_ && theirs < mine + bytes_) {
      return true;
    }
  }
  return false;
}

void* Storage::provide(Side side) {
  if (bytes_ == 0) return nullptr;
  Half& wanted = half(side);
  if (side == Side::device) {
    const int gpu = current_gpu().index;
    if (wanted.cells != nullptr && gpu != gpu_) {
      throw DeviceError(text("these cells lie on GPU ", gpu_, " but GPU ", gpu,
                             " is current: select the first, or copy them to a new container"));
    }
    gpu_ = gpu;
  }
  if (wanted.cells == nullptr) {
    wanted.memory = Allocation(space_of(side), bytes_);
    wanted.cells = wanted.memory.data();
  }
  return wanted.cells;
}

void Storage::copy_to(Side side, Transfers& transfers) {
  void* const destination = provide(side);
  pin_host();
  const bool to_host = side == Side::host;
  copy_bytes(to_host ? CopyDirection::device_to_host : CopyDirection::host_to_device, destination,
             cells(opposite(side)), bytes_, transfers.stream);
  (to_host ? transfers.bytes_to_host : transfers.bytes_to_device) += static_cast<Index>(bytes_);
}

void* Storage::other_end() const noexcept {
  auto* const start = static_cast<std::byte*>(device_.memory.data());
  return device_.cells == start ? start + slack() : start;
}

void Storage::widen(std::size_t slack, Transfers& transfers) {
  if (device_.cells != nullptr) provide(Side::device);  // It refuses another GPU.
  Allocation memory(Space::device, bytes_ + slack);
  if (device_.cells != nullptr) {
    copy_bytes(CopyDirection::device_to_device, memory.data(), device_.cells, bytes_,
               transfers.stream);
  }
  gpu_ = current_gpu().index;
  exchange(Side::device, memory);
}

void Storage::exchange(Side side, Allocation& memory) noexcept {
  std::swap(half(side).memory, memory);
  half(side).cells = half(side).memory.data();
}

}  // namespace pskel::detail
