#include "skeletons/room.hpp"

#include <limits>

#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// For what CUDA takes by itself, for the Args, and for the probes.
constexpr std::size_t reserved_bytes = 64 << 20;

}  // namespace

void count_in(GpuBytes& bytes, Grid& grid) {
  bytes.needed += grid.storage().bytes();
  bytes.held += grid.gpu_bytes(false);
}

GpuBytes gpu_bytes_of(const Job& job) {
  Grid& target = job.target();
  const bool in_place = &job.source() == &target;
  const bool is_chain = job.domain.stages > 1;
  const bool has_spare = in_place || is_chain;
  const int grids = 1 + (has_spare ? 1 : 0) + (is_chain && job.goal != nullptr ? 1 : 0);
  GpuBytes bytes{grids * target.storage().bytes(), target.gpu_bytes(has_spare)};
  if (!in_place) count_in(bytes, job.source());
  for (const Operand& field : job.fields) count_in(bytes, *field.grid);
  return bytes;
}

std::size_t gpu_room(const RunOptions& options, GpuBytes bytes) {
  const std::size_t cap =
      options.device_memory > 0 ? options.device_memory : std::numeric_limits<std::size_t>::max();
  if (bytes.held >= bytes.needed) return smaller(cap, bytes.held);  // Asking CUDA takes time.
  return smaller(cap, bytes.held + larger(free_device_memory(), reserved_bytes) - reserved_bytes);
}

std::string lack_of_room(const RunOptions& options, std::size_t least, std::size_t room) {
  return text("it needs at least ", least, " bytes on the GPU, but ",
              room == options.device_memory ? "device_memory allows " : "there is room for ", room);
}

void refuse_for_room(const RunOptions& options, std::size_t least, std::size_t room) {
  throw DeviceError("cannot run on cuda: " + lack_of_room(options, least, room));
}

}  // namespace pskel::detail
