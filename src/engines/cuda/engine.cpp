// Launches a rule's kernels.
#include "engines/engine.hpp"

#include <memory>

#include "engines/cellwise.hpp"
#include "engines/cuda/layouts.hpp"
#include "pskel/engines/cuda/tuning.hpp"
#include "pskel/runtime/check.hpp"
#include "pskel/runtime/launch.hpp"
#include "pskel/runtime/log.hpp"
#include "runtime/cuda_api.hpp"

namespace pskel::detail {
namespace {

class CudaEngine final : public Engine {
 public:
  CudaEngine(const Program& program, const Binding& rule, StreamHandle stream)
      : program_(program), rule_(rule), kernels_(program.kernels.gpu), stream_(stream) {}

  void prepare(const Plan& plan) override {
    for (const Schedule& schedule : plan) {
      if (schedule.engine == EngineKind::strips && !rim_) rim_ = std::make_unique<Rim>();
      if (schedule.engine != EngineKind::tiles || tile_architecture_ > 0) continue;
      check(cuda_api::source_architecture(kernels_.tiles, tile_architecture_),
            "loading the tile kernel");
    }
  }

  void advance(const Schedule& schedule, const Pass& pass) override {
    pass_ = pass;
    if (pass.words != nullptr || schedule.streams()) {
      launch_probes(stream_);
      launch_volume(schedule);
    } else if (schedule.engine == EngineKind::direct) {
      launch_one_level();
      launch_injection(false);
    } else if (schedule.engine == EngineKind::tiles) {
      launch_probes(stream_);
      launch_tiles({}, schedule.tile, most_tile_threads, stream_);
    } else {
      take_strips(schedule);
    }
    launch_for_points(kernels_.gather, pass.recording.count, nullptr,
                      "gathering the probes' cells");
    if (rule_.has_fault()) finish();
  }

  std::optional<Change> foresee(const Pass& pass) override {
    if (kernels_.foresight == nullptr || pass.words != nullptr) return {};
    pass_ = pass;
    const DirectLaunch direct =
        direct_launch(pass.domain, pass.target, kernels_.direct_segment, true);
    const auto write_changes = [&](void* changes) {
      pass_.output = changes;
      launch_direct(kernels_.foresight, direct);
    };
    Change change;
    fold_totals(program_.kernels.comparison, rule_.functor(),
                direct.blocks * (direct_threads / warp_lanes), write_changes,
                {Side::device, 0, stream_, false}, scratch_, &change);
    rule_.throw_any_fault();
    return change;
  }

  void finish() override {
    wait();
    rule_.throw_any_fault();
  }

 private:
  // The rim's kernel goes beside the interior's, and first, so that its few slow blocks do not end
  // last.
  struct Rim {
    Stream stream{Stream::Priority::high};
    Event event;
  };

  void wait() { check(cuda_api::synchronize_stream(stream_), "running a stencil"); }

  // The strip kernels also call the functor for results that they drop, on cells that are out of
  // their places. So a bad index there may be no fault of the functor's. The tile kernel drops
  // nothing, and takes that pass again, and all later ones.
  void take_strips(const Schedule& schedule) {
    if (!program_.kernels.may_hold_tables) return launch_strips_and_rim(schedule);
    if (strips_are_trusted_) {
      finish();  // Any fault of an earlier pass is real.
      launch_strips_and_rim(schedule);
      wait();
      if (!rule_.has_fault()) return;
      rule_.forget_fault();
      strips_are_trusted_ = false;
      log(LogLevel::warning, "a strip kernel met a bad index, so slower tiles take its place");
    }
    launch_probes(stream_);
    launch_tiles({}, largest_tile(schedule.rim_length), most_tile_threads, stream_);
  }

  Point largest_tile(Index side) const {
    const auto bytes = [&] {
      const Point frame = frame_size(pass_.domain, pass_.target, {side, side, side}, pass_.levels);
      return tile_shared_bytes(program_.cells, frame.volume());
    };
    while (side > 1 && bytes() > current_gpu().shared_bytes_per_block) side /= 2;
    return {side, side, side};
  }

  template <class Layout>
  void launch(const cuda_api::Launch& shape, Layout layout, const char* what) {
    std::array<void*, 3> arguments{rule_.functor(), &pass_, &layout};
    check(cuda_api::launch(shape, arguments.data()), what);
  }

  void launch_direct(const void* kernel, DirectLaunch direct) {
    if (pass_.checked) direct.layout.inner = {};
    launch({kernel, static_cast<unsigned>(direct.blocks), direct.threads, 0, stream_},
           direct.layout, "launching the direct kernel");
  }

  // A rehearsal keeps no cell, and checked mode follows the definition of a pipeline.
  void launch_one_level() {
    const PipelineKernel& pipeline = kernels_.pipeline;
    if (pipeline.entry == nullptr || program_.temporaries.at(pass_.start.stage).empty() ||
        pass_.checked || pass_.output == nullptr) {
      return launch_direct(kernels_.direct,
                           direct_launch(pass_.domain, pass_.target, kernels_.direct_segment));
    }
    const Tiling tiles(pass_.target, widen(pipeline.tile));
    launch({pipeline.entry,
            static_cast<unsigned>(tiles.count()),
            {pipeline_threads, 1, 1},
            static_cast<std::size_t>(pipeline.shared_bytes),
            stream_},
           in_ints(tiles.counts), "launching the pipeline kernel");
  }

  // A leapfrog in place takes two launches, which leave each word where it was.
  void launch_volume(const Schedule& schedule) {
    const VolumeKernel& kernel = kernels_.volumes.at(schedule.kernel);
    VolumeLayout layout = volume_layout(program_, pass_, kernel, schedule.tile.z);
    const Pass whole = pass_;
    pass_.levels = kernel.levels;
    for (int done = 0; done < whole.levels; done += kernel.levels) {
      pass_.start.step = whole.start.step + done;
      layout.has_turned = done > 0;
      launch({kernel.entry,
              static_cast<unsigned>(layout.tiles.count()),
              {static_cast<unsigned>(kernel.threads), 1, 1},
              static_cast<std::size_t>(kernel.shared_bytes),
              stream_},
             layout, "launching a volume kernel");
      if (kernel.levels > pass_.domain.stages) {
        launch_mending(pass_.target);
      } else {
        launch_injection(done + kernel.levels < whole.levels);
      }
    }
    pass_ = whole;
  }

  void launch_injection(bool has_turned) {
    launch_for_points(kernels_.inject, pass_.injection.count, &has_turned, "adding the sources");
  }

  void launch_mending(const Box& cells) {
    if (pass_.injection.count == 0 || cells.empty()) return;
    const GpuInfo& gpu = current_gpu();
    const MendLayout layout =
        mend_layout(program_, pass_.domain, cells, pass_.levels, gpu.shared_bytes_per_block);
    launch({kernels_.mend,
            static_cast<unsigned>(smaller<Index>(layout.tiles.count(), gpu.multiprocessors)),
            {most_tile_threads, 1, 1},
            tile_shared_bytes(program_.cells, layout.frames.buffer_cells),
            stream_},
           layout, "launching the kernel that mends the cells near sources");
  }

  void launch_probes(StreamHandle stream) {
    if (pass_.recording.count == 0 || pass_.levels <= pass_.domain.stages) return;
    const TileLayout layout = probe_layout(pass_.domain, pass_.levels);
    launch({kernels_.probes,
            static_cast<unsigned>(pass_.recording.count),
            {probe_threads, 1, 1},
            tile_shared_bytes(program_.cells, layout.buffer_cells),
            stream},
           layout, "launching the probes' kernel");
  }

  // A thread for each, if the pass ends a step.
  void launch_for_points(const void* kernel, Index count, void* second_argument, const char* what) {
    const bool ends_step = (pass_.start.stage + pass_.levels) % pass_.domain.stages == 0;
    if (count == 0 || !ends_step) return;
    const auto blocks = static_cast<unsigned>(div_up(count, probe_threads));
    std::array<void*, 2> arguments{&pass_, second_argument};
    check(cuda_api::launch({kernel, blocks, {probe_threads, 1, 1}, 0, stream_}, arguments.data()),
          what);
  }

  void launch_tiles(const Box& interior, Point tile, unsigned threads, StreamHandle stream) {
    const TileLayout layout = tile_layout(pass_.domain, pass_.target, interior, tile, pass_.levels);
    if (layout.block_count == 0) return;
    launch({kernels_.tiles,
            static_cast<unsigned>(layout.block_count),
            {threads, 1, 1},
            tile_shared_bytes(program_.cells, layout.buffer_cells),
            stream,
            tile_architecture_ >= 90 && interior.empty()},
           layout, "launching the tile kernel");
  }

  void launch_strips_and_rim(const Schedule& schedule) {
    const StripKernel& kernel = kernels_.strips.at(schedule.kernel);
    const StripShape shape = kernel.shape.with_warps(schedule.warps);
    const Box interior = strip_interior(pass_.domain, shape);
    const Box cells = in_whole_groups(pass_.target, shape).within(interior);
    if (pass_.target.within(interior) == pass_.target && pass_.recording.count == 0) {
      return launch_strips(kernel.entry, shape, cells, schedule.tile);
    }

    Rim& rim = *rim_;
    rim.event.record(stream_);
    rim.event.hold(rim.stream);
    launch_tiles(interior, {schedule.rim_length, schedule.rim_length, schedule.rim_length},
                 schedule.rim_threads, rim.stream);
    launch_probes(rim.stream);
    launch_strips(kernel.entry, shape, cells, schedule.tile);
    rim.event.record(rim.stream);
    rim.event.hold(stream_);
  }

  void launch_strips(const void* kernel, const StripShape& shape, const Box& cells, Point tile) {
    if (cells.empty()) return;
    const Domain& domain = pass_.domain;
    const auto launch_with = [&](const auto& layout, int blocks) {
      launch({kernel,
              static_cast<unsigned>(blocks),
              {static_cast<unsigned>(shape.threads()), 1, 1},
              strip_shared_bytes(program_, shape),
              stream_},
             layout, "launching the strip kernel");
    };
    const bool is_aligned = rows_are_aligned(shape);
    if (domain.rank == 3) {
      const StackLayout layout = stack_layout(domain, cells, shape, tile, is_aligned);
      launch_with(layout, static_cast<int>(layout.layer_blocks) * layout.tiles.counts.z);
    } else {
      const StripLayout layout{tiling_of(cells, tile), is_aligned};
      launch_with(layout, div_up(layout.tiles.count(), shape.warps));
    }
    launch_mending(cells);
  }

  // Wrapped memory may start anywhere.
  bool rows_are_aligned(const StripShape& shape) const {
    auto address_bits = reinterpret_cast<std::uintptr_t>(pass_.output);
    for (const void* input : pass_.inputs) address_bits |= reinterpret_cast<std::uintptr_t>(input);
    const Domain& domain = pass_.domain;
    return address_bits % 16 == 0 && (domain.rank == 1 || domain.extent.x % shape.group_cells == 0);
  }

  const Program& program_;
  const Binding& rule_;
  const GpuKernels& kernels_;
  StreamHandle stream_;
  Allocation scratch_;
  std::unique_ptr<Rim> rim_;
  Pass pass_{};
  bool strips_are_trusted_ = true;
  // Code for sm_90 and later may start early: see await_kernel_before. Heat on 256^2 gained 13% by
  // that, as much as by a CUDA graph. One persistent kernel gained 7%.
  int tile_architecture_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(const Program& program, const Binding& rule,
                                         StreamHandle stream) {
  return std::make_unique<CudaEngine>(program, rule, stream);
}

}  // namespace pskel::detail
