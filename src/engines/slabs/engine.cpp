// Advances a grid in the host's memory on the GPU, a slab at a time. Each slab goes up with a halo
// as deep as its visit's steps reach, takes them, and comes home without it. Each of the three has
// a stream, so that they overlap. With copies in the kernels' stream, CUDA made them take turns.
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
      : problem_(work.problem),
        gpu_(gpu),
        layout_(layout),
        transfers_(transfers),
        lanes_(layout.lanes),
        engine_(make_cuda_engine(work, steps_)) {
    const Index cells = problem_.domain.extent.with(layout.axis, layout.thickness).volume();
    for (Lane& lane : lanes_) lane.cells = TurningGrids(problem_, cells, Side::device);
  }

  void prepare(const Phase& phase) override {
    const Plan& visit = visits_[phase.depth] = plan_visit(problem_, gpu_, layout_, phase.depth);
    for (const Phase& inner : visit) engine_->prepare(inner);
  }

  void advance(const Phase& phase, const Pass& pass) override {
    wait_for(transfers_.stream);
    const std::size_t recorded_bytes =
        phase.depth / pass.domain.stages * pass.recording.stride * problem_.cell_bytes();
    const Recording recording = upload(pass.recording, recorded_bytes);

    const Tiles slabs(pass.target, phase.tile);
    Box handed_on;
    for (Index slab = 0; slab < slabs.count(); ++slab) {
      Lane& lane = lanes_[slab % lanes_.size()];
      const Box stored = stored_box(slabs[slab], pass);
      send_up(lane, stored, handed_on, pass);
      if (lanes_.size() > 1 && slab + 1 < slabs.count()) {
        handed_on =
            hand_on(lane, stored, lanes_[(slab + 1) % 2], stored_box(slabs[slab + 1], pass));
      }
      take_steps(lane, stored, slabs[slab], pass, recording);
      send_home(lane, stored, slabs[slab], pass);
    }
    way_home_.synchronize();
    engine_->finish();
    copy_bytes(CopyDirection::device_to_host, pass.recording.values, recording.values,
               recorded_bytes, transfers_.stream);
  }

 private:
  struct Lane {
    TurningGrids cells;
    const void* result = nullptr;  // Of its last slab, which may still be on its way home.
    Event arrived;
    Event stepped;
    Event gone;

    // The next slab goes into `second`.
    Turns turns() const {
      return result == cells.layer(0) ? Turns{cells.layer(0), cells.second()}
                                      : Turns{cells.second(), cells.layer(0)};
    }
  };

  Block input(const Lane& lane, std::size_t layer, const Box& stored) const {
    return {layer == 0 ? lane.turns().second : lane.cells.layer(layer), stored, Side::device,
            problem_.layer_bytes[layer]};
  }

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

  // Then the steps' stream waits for it.
  void send_up(Lane& lane, const Box& stored, const Box& handed_on, const Pass& outer) {
    const Box whole = outer.domain.whole();
    Transfers copies{way_up_};
    lane.stepped.hold(way_up_);
    for_each_box_around(handed_on, stored, [&](const Box& missing) {
      for (std::size_t layer = 0; layer < problem_.layer_bytes.size(); ++layer) {
        const Block on_host{outer.inputs[layer], whole, Side::host, problem_.layer_bytes[layer]};
        for (const Piece& piece : pieces_of(outer.domain, missing, whole)) {
          copy_piece(input(lane, layer, stored), on_host, piece, copies);
        }
      }
    });
    transfers_.bytes_to_device += copies.bytes_to_device;
    lane.arrived.record(way_up_);
    lane.arrived.hold(steps_);
  }

  // The cells that two slabs share cross the bus once. Returns them.
  Box hand_on(const Lane& from, const Box& stored, const Lane& to, const Box& next) {
    const Box shared = stored.within(next);
    Transfers copies{steps_};
    for (std::size_t layer = 0; layer < problem_.layer_bytes.size(); ++layer) {
      copy_piece(input(to, layer, next), input(from, layer, stored), {shared, {}}, copies);
    }
    return shared;
  }

  void take_steps(Lane& lane, const Box& stored, const Box& owned, const Pass& outer,
                  const Recording& recording) {
    Pass pass = outer;
    pass.domain = part_of(outer.domain, stored);
    pass.target = owned.moved(Point{} - stored.begin);
    pass.recording = narrowed(recording, outer.recording.points, owned, stored.begin);
    for (std::size_t layer = 0; layer < problem_.layer_bytes.size(); ++layer) {
      pass.inputs[layer] = input(lane, layer, stored).patch.cells;
    }
    if (lane.result == nullptr) lane.cells.fill_second({steps_});
    lane.gone.hold(steps_);
    lane.result =
        take_passes(*engine_, visits_.at(outer.depth), pass, lane.turns(), problem_.cell_bytes());
    lane.stepped.record(steps_);
  }

  void send_home(Lane& lane, const Box& stored, const Box& owned, const Pass& outer) {
    Transfers copies{way_home_};
    lane.stepped.hold(way_home_);
    copy_piece({outer.output, outer.domain.whole(), Side::host, problem_.result_bytes},
               {lane.result, stored, Side::device, problem_.result_bytes}, {owned, {}}, copies);
    transfers_.bytes_to_host += copies.bytes_to_host;
    lane.gone.record(way_home_);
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

  const Problem& problem_;
  GpuFacts gpu_;
  SlabLayout layout_;
  Transfers& transfers_;
  Stream way_up_;
  Stream steps_;
  Stream way_home_;
  std::vector<Lane> lanes_;
  std::unique_ptr<Engine> engine_;
  std::map<int, Plan> visits_;
  Allocation points_;
  Allocation values_;
};

}  // namespace

std::unique_ptr<Engine> make_slab_engine(const Work& work, const GpuFacts& gpu,
                                         const SlabLayout& layout, Transfers& transfers) {
  return std::make_unique<SlabEngine>(work, gpu, layout, transfers);
}

}  // namespace pskel::detail
