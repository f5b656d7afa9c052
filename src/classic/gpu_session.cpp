#include "classic/gpu_session.hpp"

#include <cstring>
#include <utility>

#include "classic/checks.hpp"
#include "planning/choice.hpp"
#include "pskel/runtime/check.hpp"
#include "pskel/runtime/copy.hpp"
#include "runtime/text.hpp"

namespace pskel::detail::classic {
namespace {

std::mutex one_run_at_a_time;

constexpr BadIndex no_bad_index{};

std::array<unsigned, 2> block_for(const GpuKernel& kernel, int rank) {
  constexpr std::size_t usual_threads = 256;
  constexpr std::size_t most_threads = 1024;
  const std::size_t asked_height = rank == 1 ? 1 : kernel.block_height;
  const std::size_t width = kernel.block_width > 0 ? kernel.block_width
                            : asked_height > 0
                                ? larger<std::size_t>(usual_threads / asked_height, 1)
                                : usual_threads / 2;
  const std::size_t height =
      asked_height > 0 ? asked_height : larger<std::size_t>(usual_threads / width, 1);
  if (width > most_threads / height) {
    throw Error(text("a block may have ", most_threads, " threads at most, not ",
                     static_cast<Index>(width), " x ", static_cast<Index>(height)));
  }
  return {static_cast<unsigned>(width), static_cast<unsigned>(height)};
}

}  // namespace

void require_gpu_for(const GpuKernel& kernel, int rank) {
  block_for(kernel, rank);
  choose_device({.device = Device::cuda}, kernel.launch != nullptr, {});
}

GpuSession::GpuSession(const Call& call, const GpuKernel& kernel)
    : turn_(one_run_at_a_time),
      rank_(call.rank),
      kernel_(kernel),
      mask_entries_(upload(call.mask_entries.host.first,
                           call.mask_entries.extent.x * call.mask_entries.cell_bytes)),
      arguments_(upload(kernel.arguments, kernel.argument_bytes)),
      record_(upload(&no_bad_index, sizeof no_bad_index)) {
  for (const std::shared_ptr<Memory>& memory : live_args()) {
    if (memory->twin.data() == nullptr) {
      throw DeviceError("cannot run on cuda: the GPU had no room for an Args when it was made");
    }
    const auto* const cells = static_cast<const std::byte*>(memory->cells.data());
    args_.push_back({memory, {cells, cells + memory->cells.bytes()}});
    queue_copy(CopyDirection::host_to_device, memory->twin.data(), args_.back().as_sent.data(),
               memory->cells.bytes(), transfers.stream);
  }
}

Allocation GpuSession::upload(const void* source, std::size_t bytes) const {
  Allocation copy(Space::device, bytes);
  copy_bytes(CopyDirection::host_to_device, copy.data(), source, bytes, transfers.stream);
  return copy;
}

std::vector<std::byte> GpuSession::download(const Allocation& source) const {
  std::vector<std::byte> copy(source.bytes());
  copy_bytes(CopyDirection::device_to_host, copy.data(), source.data(), copy.size(),
             transfers.stream);
  return copy;
}

void GpuSession::report_checks() {
  if (!std::exchange(has_checks_queued_, false)) return;
  BadIndex bad{};
  std::memcpy(&bad, download(record_).data(), sizeof bad);
  if (bad.is_set != 0) refuse_index(bad);
  if (std::memcmp(download(arguments_).data(), kernel_.arguments, kernel_.argument_bytes) != 0) {
    refuse_changed_arguments();
  }
}

void GpuSession::queue(const Step& step) {
  if (step.cells.empty()) return;
  if (!step.is_checked) report_checks();
  has_checks_queued_ = step.is_checked;
  const std::array threads = block_for(kernel_, rank_);
  Point block{threads[0], threads[1], 1};
  block = block.with(rank_ - 1, block[rank_ - 1] * cells_a_thread);
  if (step.is_checked) block = {checked_threads, 1, 1};

  // A launch counts to 65,535 blocks along y and z, and its kernel counts cells in 32 bits.
  const Tiling launches(step.cells, {Index{1} << 30, block.y * 65535, block.z * 65535});
  for (Index number = 0; number < launches.count(); ++number) {
    const Point blocks = Tiling(launches[number], block).counts;
    kernel_.launch({step.input, step.output, launches[number], step.is_checked},
                   {{static_cast<unsigned>(blocks.x), static_cast<unsigned>(blocks.y),
                     static_cast<unsigned>(blocks.z)},
                    threads,
                    transfers.stream,
                    mask_entries_.data(),
                    arguments_.data(),
                    static_cast<BadIndex*>(record_.data())});
    check_last_error("launching a classic kernel");
  }
}

// Only the cells that the GPU changed come home. In a partitioned run the CPU may have set others.
void GpuSession::finish() {
  wait_for(transfers.stream);
  for (const auto& [memory, as_sent] : args_) {
    const std::vector<std::byte> now = download(memory->twin);
    for (std::size_t at = 0; at < now.size(); at += memory->cell_bytes) {
      if (std::memcmp(&now[at], &as_sent[at], memory->cell_bytes) == 0) continue;
      std::memcpy(static_cast<std::byte*>(memory->cells.data()) + at, &now[at], memory->cell_bytes);
    }
  }
}

}  // namespace pskel::detail::classic
