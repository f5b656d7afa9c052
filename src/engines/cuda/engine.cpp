// Launches a rule's kernels.
#include "engines/engine.hpp"

#include <optional>

#include "containers/args_recorder.hpp"
#include "engines/cuda/layouts.hpp"
#include "pskel/runtime/check.hpp"
#include "pskel/runtime/copy.hpp"
#include "pskel/runtime/launch.hpp"
#include "runtime/cuda_api.hpp"

namespace pskel::detail {
namespace {

constexpr unsigned lanes = warp_lanes;

class CudaEngine final : public Engine {
 public:
  CudaEngine(const Work& work, bool checked, Transfers& transfers)
      : work_(work), stream_(transfers.stream) {
    if (checked || work.kernels.checks_indices) {
      const Fault none;
      note_ = DeviceBuffer<Fault>(1);
      copy_bytes(CopyDirection::host_to_device, note_.data(), &none, sizeof(none), stream_);
    }
    {
      const ArgsRecorder recorder(transfers, note_.data());
      rule_ = work.kernels.copy_rule(work.rule);
    }
    if (work.plan.front().engine == EngineKind::direct) return;
    // Always the same limit, since another thread may be launching this kernel.
    check(cuda_api::allow_shared_bytes(work.kernels.tiles, current_gpu().shared_bytes_per_block),
          "raising the tile kernel's shared memory");
    if (work.plan.front().engine == EngineKind::strips) rim_.emplace();
  }

  void advance(const Phase& phase, const Pass& pass) override {
    pass_ = pass;
    pass_.note = note_.data();
    if (phase.engine == EngineKind::direct) {
      launch_direct();
    } else if (phase.engine == EngineKind::tiles) {
      launch_tiles({}, phase.tile, stream_);
    } else {
      launch_strips_and_rim(phase);
    }
    // After a fault the cells are wrong, and a later pass might report a fault that follows from it.
    if (!note_.empty()) throw_any_fault();
  }

  void finish() override { check(cuda_api::synchronize_stream(stream_), "running a stencil"); }

 private:
  // The rim runs beside the interior, and first, so that its few slow blocks are not left to the end.
  struct Rim {
    Stream stream{Stream::Priority::high};
    Event event;
  };

  template <class Layout>
  void launch(const cuda_api::Launch& shape, Layout layout, const char* what) {
    std::array<void*, 3> arguments{rule_.get(), &pass_, &layout};
    check(cuda_api::launch(shape, arguments.data()), what);
  }

  void launch_direct() {
    const DirectLaunch direct = direct_launch(pass_.domain, work_.kernels.direct_run);
    launch({work_.kernels.direct, static_cast<unsigned>(direct.blocks), direct.threads, 0, stream_},
           direct.layout, "launching the direct kernel");
  }

  void launch_tiles(const Box& interior, Point tile, StreamHandle stream) {
    const TileLayout layout = tile_layout(pass_.domain, interior, tile, pass_.depth);
    if (layout.block_count == 0) return;
    launch({work_.kernels.tiles,
            static_cast<unsigned>(layout.block_count),
            {lanes, tile_warps, 1},
            tile_shared_bytes(work_.problem, layout),
            stream},
           layout, "launching the tile kernel");
  }

  void launch_strips_and_rim(const Phase& phase) {
    const StripKernel& kernel = work_.kernels.strips.at(phase.kernel);
    const Box interior = strip_interior(pass_.domain, kernel.shape);
    const Index strips = div_up(interior.size().x, phase.tile.x);
    const Index pieces = strips * div_up(interior.size().y, phase.tile.y);
    const StripLayout layout{rectangle_of(interior), static_cast<int>(strips),
                             static_cast<int>(phase.tile.y), rows_are_aligned(kernel.shape)};
    Rim& rim = rim_.value();

    rim.event.record(stream_);
    rim.event.hold(rim.stream);
    launch_tiles(interior, {phase.rim_length, phase.rim_length, 1}, rim.stream);
    launch({kernel.entry,
            static_cast<unsigned>(div_up(pieces, strip_warps)),
            {lanes, strip_warps, 1},
            0,
            stream_},
           layout, "launching the strip kernel");
    rim.event.record(rim.stream);
    rim.event.hold(stream_);
  }

  // Wrapped memory may start anywhere.
  bool rows_are_aligned(const StripShape& shape) const {
    auto address_bits = reinterpret_cast<std::uintptr_t>(pass_.output);
    for (const void* input : pass_.inputs) address_bits |= reinterpret_cast<std::uintptr_t>(input);
    return address_bits % 16 == 0 && pass_.domain.extent.x % shape.group_cells == 0;
  }

  void throw_any_fault() {
    Fault fault;
    copy_bytes(CopyDirection::device_to_host, &fault, note_.data(), sizeof(fault), stream_);
    if (fault.kind != Fault::none) throw_fault(fault);
  }

  Work work_;
  StreamHandle stream_;
  DeviceBuffer<Fault> note_;
  std::shared_ptr<void> rule_;  // A copy whose Args point at device memory.
  std::optional<Rim> rim_;
  Pass pass_{};
};

StripFacts survey_strips(const StripKernel& kernel, int multiprocessors) {
  if (kernel.entry == nullptr) return {};
  std::size_t local_bytes = 0;
  int blocks = 0;
  check(cuda_api::local_bytes(kernel.entry, local_bytes), "inspecting the strip kernel");
  check(cuda_api::resident_blocks(kernel.entry, warp_lanes * strip_warps, blocks),
        "inspecting the strip kernel");
  return {kernel.shape, local_bytes > 0, blocks * strip_warps * multiprocessors};
}

}  // namespace

GpuFacts survey_kernels(const Kernels& kernels) {
  const GpuInfo& gpu = current_gpu();
  // This also starts CUDA and loads the program's kernels, before the run's clock starts.
  std::size_t local_bytes = 0;
  check(cuda_api::local_bytes(kernels.direct, local_bytes),
        "loading the kernels, which must be compiled for this GPU's architecture");
  return {.multiprocessors = gpu.multiprocessors,
          .shared_bytes = gpu.shared_bytes_per_block,
          .direct_run = kernels.direct_run,
          .has_tiles = kernels.tiles != nullptr,
          .strips = {survey_strips(kernels.strips[0], gpu.multiprocessors),
                     survey_strips(kernels.strips[1], gpu.multiprocessors)}};
}

std::unique_ptr<Engine> make_cuda_engine(const Work& work, bool checked, Transfers& transfers) {
  return std::make_unique<CudaEngine>(work, checked, transfers);
}

}  // namespace pskel::detail
