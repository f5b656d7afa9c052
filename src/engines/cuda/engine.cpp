// Launches a rule's kernels.
#include "engines/engine.hpp"

#include <memory>

#include "containers/args_recorder.hpp"
#include "engines/cuda/layouts.hpp"
#include "engines/cuda/tuning.hpp"
#include "pskel/runtime/check.hpp"
#include "pskel/runtime/copy.hpp"
#include "pskel/runtime/launch.hpp"
#include "runtime/cuda_api.hpp"

namespace pskel::detail {
namespace {

class CudaEngine final : public Engine {
 public:
  CudaEngine(const Work& work, bool checked, Transfers& transfers)
      : work_(work), kernels_(work.kernels.gpu), stream_(transfers.stream) {
    if (checked || work.kernels.checks_indices) {
      const Fault none;
      note_ = DeviceBuffer<Fault>(1);
      copy_bytes(CopyDirection::host_to_device, note_.data(), &none, sizeof(none), stream_);
    }
    {
      const ArgsRecorder recorder(transfers, note_.data());
      rule_ = kernels_.copy_rule(work.rule);
    }
    for (const Phase& phase : work.plan) {
      if (phase.engine == EngineKind::strips && !rim_) rim_ = std::make_unique<Rim>();
    }
  }

  void advance(const Phase& phase, const Pass& pass) override {
    pass_ = pass;
    pass_.note = note_.data();
    if (phase.engine == EngineKind::direct) {
      launch_direct();
    } else if (phase.engine == EngineKind::tiles) {
      launch_tiles({}, phase.tile, most_tile_threads, stream_);
    } else {
      launch_strips_and_rim(phase);
    }
    // After a fault the cells are wrong, and a later pass might report a fault that follows from
    // it.
    if (!note_.empty()) throw_any_fault();
  }

  void finish() override { check(cuda_api::synchronize_stream(stream_), "running a stencil"); }

 private:
  // The rim runs beside the interior, and first, so that its few slow blocks are not left to the
  // end.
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
    const DirectLaunch direct = direct_launch(pass_.domain, kernels_.direct_run);
    launch({kernels_.direct, static_cast<unsigned>(direct.blocks), direct.threads, 0, stream_},
           direct.layout, "launching the direct kernel");
  }

  void launch_tiles(const Box& interior, Point tile, unsigned threads, StreamHandle stream) {
    const TileLayout layout = tile_layout(pass_.domain, interior, tile, pass_.depth);
    if (layout.block_count == 0) return;
    launch({kernels_.tiles,
            static_cast<unsigned>(layout.block_count),
            {threads, 1, 1},
            tile_shared_bytes(work_.problem, layout.buffer_cells),
            stream},
           layout, "launching the tile kernel");
  }

  void launch_strips_and_rim(const Phase& phase) {
    const StripKernel& kernel = kernels_.strips.at(phase.kernel);
    const Box interior = strip_interior(pass_.domain, kernel.shape);
    const StripLayout layout{tiling_of(interior, phase.tile), rows_are_aligned(kernel.shape)};
    const int blocks =
        div_up(layout.pieces.counts.volume(), kernel.shape.pieces_in_block(pass_.domain.rank));
    Rim& rim = *rim_;

    rim.event.record(stream_);
    rim.event.hold(rim.stream);
    launch_tiles(interior, {phase.rim_length, phase.rim_length, phase.rim_length},
                 gpu_tuning::rim_threads.at(pass_.domain.rank - 1), rim.stream);
    launch({kernel.entry,
            static_cast<unsigned>(blocks),
            {static_cast<unsigned>(kernel.shape.threads()), 1, 1},
            strip_shared_bytes(work_.problem, kernel.shape),
            stream_},
           layout, "launching the strip kernel");
    rim.event.record(rim.stream);
    rim.event.hold(stream_);
  }

  // Wrapped memory may start anywhere.
  bool rows_are_aligned(const StripShape& shape) const {
    auto address_bits = reinterpret_cast<std::uintptr_t>(pass_.output);
    for (const void* input : pass_.inputs) address_bits |= reinterpret_cast<std::uintptr_t>(input);
    const Domain& domain = pass_.domain;
    return address_bits % 16 == 0 && (domain.rank == 1 || domain.extent.x % shape.group_cells == 0);
  }

  void throw_any_fault() {
    Fault fault;
    copy_bytes(CopyDirection::device_to_host, &fault, note_.data(), sizeof(fault), stream_);
    if (fault.kind != Fault::none) throw_fault(fault);
  }

  Work work_;
  const GpuKernels& kernels_;
  StreamHandle stream_;
  DeviceBuffer<Fault> note_;
  std::shared_ptr<void> rule_;  // A copy whose Args point at device memory.
  std::unique_ptr<Rim> rim_;
  Pass pass_{};
};

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(const Work& work, bool checked, Transfers& transfers) {
  return std::make_unique<CudaEngine>(work, checked, transfers);
}

}  // namespace pskel::detail
