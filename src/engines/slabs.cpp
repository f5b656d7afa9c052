// Out-of-core runs: a grid in the host's memory advances on the GPU, a slab at a time. Each slab
// goes up with the halo of its visit's steps, takes them, and comes home without it. Each of the
// three has a stream, so that they overlap.
#include <algorithm>

#include "engines/parts.hpp"
#include "engines/passes.hpp"
#include "engines/recording.hpp"
#include "engines/turning_grids.hpp"

namespace pskel::detail {
namespace {

class SlabEngine final : public Engine {
 public:
  SlabEngine(const Program& program, const Binding& rule, const SlabLayout& layout,
             Transfers& transfers)
      : program_(program),
        layers_(program.cells.layers.size()),
        layout_(layout),
        transfers_(transfers),
        buffers_(layout.buffers),
        engine_(make_cuda_engine(program, rule, steps_)) {
    const Index cells = program.domain.extent.with(layout.axis, layout.thickness).volume();
    for (Buffer& buffer : buffers_) buffer.grids = TurningGrids(program.cells, cells, Side::device);
  }

  void prepare(const Plan& plan) override {
    for (const Schedule& schedule : plan) engine_->prepare(schedule.visit);
  }

  void advance(const Schedule& schedule, const Pass& pass) override {
    wait_for(transfers_.stream);
    const Tiling slabs(pass.target, schedule.tile);
    Box handed_on;
    for (Index slab = 0; slab < slabs.count(); ++slab) {
      Buffer& buffer = buffers_[slab % buffers_.size()];
      buffer.stored = stored_box(slabs[slab], pass);
      send_up(buffer, handed_on, pass);
      if (buffers_.size() > 1 && slab + 1 < slabs.count()) {
        handed_on = hand_on(buffer, buffers_[(slab + 1) % 2], stored_box(slabs[slab + 1], pass));
      }
      take_steps(buffer, slabs[slab], schedule.visit, pass);
      send_home(buffer, slabs[slab], pass);
    }
    way_home_.synchronize();
    engine_->finish();
  }

 private:
  // Room on the GPU for one slab. With two, one works while the other's slabs cross the bus.
  struct Buffer {
    TurningGrids grids;
    Box stored;
    void* result = nullptr;  // Of its last slab, which may still be on its way home.
    Event arrived;
    Event stepped;
    Event gone;

    void* layer(std::size_t number) const {
      if (number > 0 || result == nullptr) return grids.layer(number);
      return grids.other_than(result);
    }
  };

  Patch input(const Buffer& buffer, std::size_t layer) const {
    return Patch::dense(buffer.layer(layer), buffer.stored, program_.cells.layers[layer],
                        Side::device);
  }

  // At a wall the halo goes inwards, to keep the slab's thickness.
  Box stored_box(const Box& owned, const Pass& pass) const {
    const Domain& domain = pass.domain;
    const int axis = layout_.axis;
    if (layout_.thickness == domain.extent[axis]) return domain.whole();
    const Index begin =
        std::clamp(owned.begin[axis] - domain.halo_towards(2 * axis, pass.levels / domain.stages),
                   domain.present.begin[axis], domain.present.end[axis] - layout_.thickness);
    return domain.whole().with(axis, begin, begin + layout_.thickness);
  }

  // Then the steps' stream waits for it.
  void send_up(Buffer& buffer, const Box& handed_on, const Pass& outer) {
    Transfers copies{way_up_};
    buffer.stepped.hold(way_up_);
    for_each_box_around(handed_on, buffer.stored, [&](const Box& missing) {
      for (std::size_t layer = 0; layer < layers_; ++layer) {
        for (const Piece& piece : pieces_of(outer.domain, missing, outer.domain.whole())) {
          copy_piece(input(buffer, layer), program_.input(outer, layer), piece, copies);
        }
      }
    });
    transfers_.bytes_to_device += copies.bytes_to_device;
    buffer.arrived.record(way_up_);
    buffer.arrived.hold(steps_);
  }

  // The cells that two slabs share cross the bus once. Returns them.
  Box hand_on(const Buffer& from, Buffer& to, const Box& next) {
    const Box shared = from.stored.within(next);
    to.stored = next;
    Transfers copies{steps_};
    for (std::size_t layer = 0; layer < layers_; ++layer) {
      copy_piece(input(to, layer), input(from, layer), {shared, {}}, copies);
    }
    return shared;
  }

  void take_steps(Buffer& buffer, const Box& owned, const Plan& visit, const Pass& outer) {
    Pass pass = outer;
    pass.domain = part_of(outer.domain, buffer.stored);
    pass.target = owned.moved(Point{} - buffer.stored.begin);
    pass.recording = narrowed(outer.recording, owned, buffer.stored.begin);
    for (std::size_t layer = 0; layer < layers_; ++layer) pass.inputs[layer] = buffer.layer(layer);
    if (buffer.result == nullptr) buffer.grids.fill_second({steps_});
    buffer.gone.hold(steps_);
    take_passes(*engine_, visit, pass, {buffer.grids.other_than(pass.inputs[0]), buffer.layer(0)});
    buffer.result = pass.output;
    buffer.stepped.record(steps_);
  }

  void send_home(Buffer& buffer, const Box& owned, const Pass& outer) {
    Transfers copies{way_home_};
    buffer.stepped.hold(way_home_);
    copy_piece(program_.output(outer),
               Patch::dense(buffer.result, buffer.stored, program_.cells.result, Side::device),
               {owned, {}}, copies);
    transfers_.bytes_to_host += copies.bytes_to_host;
    buffer.gone.record(way_home_);
  }

  // The probes of one slab, which are next to each other in the order of memory.
  static Recording narrowed(Recording all, const Box& owned, Point corner) {
    const std::span<const Point> own =
        points_from_to({all.points, all.points + all.count}, owned.moved(all.corner));
    const Index skipped = own.data() - all.points;
    all.values.origin.x -= skipped;
    return {all.points + skipped, std::ssize(own), all.corner + corner, all.values};
  }

  const Program& program_;
  std::size_t layers_;
  SlabLayout layout_;
  Transfers& transfers_;
  Stream way_up_;
  Stream steps_;
  Stream way_home_;
  std::vector<Buffer> buffers_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace

std::unique_ptr<Engine> make_slab_engine(const Program& program, const Binding& rule,
                                         const SlabLayout& layout, Transfers& transfers) {
  return std::make_unique<SlabEngine>(program, rule, layout, transfers);
}

}  // namespace pskel::detail
