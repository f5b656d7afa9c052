// Advances a grid in the host's memory on the GPU, a slab at a time. Each slab goes up with a halo
// as deep as its visit's steps reach, takes them, and comes home without it.
#include "engines/engine.hpp"

#include <algorithm>
#include <map>

#include "engines/boxes.hpp"
#include "engines/parts.hpp"
#include "engines/passes.hpp"
#include "engines/recording.hpp"
#include "engines/turning_grids.hpp"
#include "pskel/runtime/copy.hpp"

namespace pskel::detail {
namespace {

class SlabEngine final : public Engine {
 public:
  SlabEngine(const Work& work, const GpuFacts& gpu, const SlabLayout& layout, Transfers& transfers)
      : work_(work),
        problem_(work.problem),
        gpu_(gpu),
        layout_(layout),
        transfers_(transfers),
        lanes_(layout.lanes) {
    const Index cells = problem_.domain.extent.with(layout.axis, layout.thickness).volume();
    for (Lane& lane : lanes_) {
      lane.engine = make_cuda_engine(work, lane.stream);
      lane.cells = TurningGrids(problem_, cells, Side::device);
    }
  }

  void prepare(const Phase& phase) override {
    const Plan& visit = visits_[phase.depth] = plan_visit(problem_, gpu_, layout_, phase.depth);
    for (const Lane& lane : lanes_) {
      for (const Phase& inner : visit) lane.engine->prepare(inner);
    }
  }

  void advance(const Phase& phase, const Pass& pass) override {
    wait_for(transfers_.stream);
    const std::size_t recorded_bytes =
        phase.depth / pass.domain.stages * pass.recording.stride * problem_.cell_bytes();
    const Recording recording = upload(pass.recording, recorded_bytes);

    const Tiles slabs(pass.target, phase.tile);
    for (Index slab = 0; slab < slabs.count(); ++slab) {
      visit(lanes_[slab % lanes_.size()], slabs[slab], pass, recording);
    }
    for (const Lane& lane : lanes_) lane.stream.synchronize();
    copy_bytes(CopyDirection::device_to_host, pass.recording.values, recording.values,
               recorded_bytes, transfers_.stream);
  }

 private:
  struct Lane {
    Stream stream;
    std::unique_ptr<Engine> engine;
    TurningGrids cells;
    bool is_fresh = true;
  };

  // At a wall the halo goes inwards, to keep the slab's thickness.
  Box stored_box(const Box& owned, const Pass& pass) const {
    const Domain& domain = pass.domain;
    const int axis = layout_.axis;
    if (layout_.thickness == domain.extent[axis]) return domain.whole();
    const Index begin =
        std::clamp(owned.begin[axis] - domain.reach[axis] * pass.depth, domain.present.begin[axis],
                   domain.present.end[axis] - layout_.thickness);
    return domain.whole().with(axis, begin, begin + layout_.thickness);
  }

  void visit(Lane& lane, const Box& owned, const Pass& outer, const Recording& recording) {
    const Box stored = stored_box(owned, outer);
    const Box whole = outer.domain.whole();
    Transfers copies{lane.stream};
    Pass pass = outer;
    pass.domain = part_of(outer.domain, stored);
    pass.target = owned.moved(Point{} - stored.begin);
    pass.recording = narrowed(recording, outer.recording.points, owned, stored.begin);

    // Up.
    for (std::size_t layer = 0; layer < problem_.layer_bytes.size(); ++layer) {
      const std::size_t bytes = problem_.layer_bytes[layer];
      pass.inputs[layer] = lane.cells.layer(layer);
      for (const Piece& piece : pieces_of(outer.domain, stored, whole)) {
        copy_piece({pass.inputs[layer], stored, Side::device, bytes},
                   {outer.inputs[layer], whole, Side::host, bytes}, piece, copies);
      }
    }
    if (std::exchange(lane.is_fresh, false)) lane.cells.fill_second(copies);

    // The steps. Lanes that shared the GPU would end together, and then both wait for their copies.
    last_steps_.hold(lane.stream);
    const void* const result =
        take_passes(*lane.engine, visits_.at(outer.depth), pass,
                    {lane.cells.second(), lane.cells.layer(0)}, problem_.cell_bytes());
    last_steps_.record(lane.stream);

    // Home.
    copy_piece({outer.output, whole, Side::host, problem_.result_bytes},
               {result, stored, Side::device, problem_.result_bytes}, {owned, {}}, copies);
    transfers_.bytes_to_device += copies.bytes_to_device;
    transfers_.bytes_to_host += copies.bytes_to_host;
  }

  // The values go up too, since the pass may leave some of them alone.
  Recording upload(Recording recording, std::size_t value_bytes) {
    const std::size_t point_bytes = recording.count * sizeof(Point);
    if (points_.bytes() < point_bytes) points_ = Allocation(Space::device, point_bytes);
    if (values_.bytes() < value_bytes) values_ = Allocation(Space::device, value_bytes);
    copy_bytes(CopyDirection::host_to_device, points_.data(), recording.points, point_bytes,
               transfers_.stream);
    copy_bytes(CopyDirection::host_to_device, values_.data(), recording.values, value_bytes,
               transfers_.stream);
    recording.points = static_cast<const Point*>(points_.data());
    recording.values = values_.data();
    return recording;
  }

  // The probes of one slab, which are next to each other in the order of memory.
  Recording narrowed(const Recording& all, const Point* on_host, const Box& owned,
                     Point corner) const {
    const std::span<const Point> own =
        points_from_to({on_host, on_host + all.count}, owned.moved(all.corner));
    const Index skipped = own.data() - on_host;
    return {all.points + skipped, std::ssize(own), all.corner + corner,
            static_cast<std::byte*>(all.values) + skipped * problem_.cell_bytes(), all.stride};
  }

  Work work_;
  const Problem& problem_;
  GpuFacts gpu_;
  SlabLayout layout_;
  Transfers& transfers_;
  std::vector<Lane> lanes_;
  std::map<int, Plan> visits_;
  Event last_steps_;
  Allocation points_;
  Allocation values_;
};

}  // namespace

std::unique_ptr<Engine> make_slab_engine(const Work& work, const GpuFacts& gpu,
                                         const SlabLayout& layout, Transfers& transfers) {
  return std::make_unique<SlabEngine>(work, gpu, layout, transfers);
}

}  // namespace pskel::detail
