#include "engines/cuda/shifting.hpp"

#include <cstdlib>

#include "pskel/runtime/copy.hpp"

namespace pskel::detail {
namespace {

class ShiftingEngine final : public Engine {
 public:
  ShiftingEngine(const Program& program, std::unique_ptr<Engine> engine, StreamHandle stream)
      : domain_(program.domain),
        axis_(domain_.rank - 1),
        length_(domain_.extent[axis_]),
        slice_bytes_(domain_.extent.with(axis_, 1).volume() *
                     static_cast<Index>(program.cells.grid())),
        engine_(std::move(engine)),
        stream_(stream) {}

  void prepare(const Plan& plan) override {
    engine_->prepare(plan);
    for (const Schedule& schedule : plan) {
      const std::size_t bytes = wrapping_slices(schedule.levels) * slice_bytes_;
      if (!schedule.is_in_place && bytes > aside_.bytes())
        aside_ = Allocation(Space::device, bytes);
    }
  }

  void advance(const Schedule& schedule, const Pass& pass) override {
    const auto way = reinterpret_cast<std::intptr_t>(pass.output) -
                     reinterpret_cast<std::intptr_t>(pass.inputs[0]);
    const Index shift = std::abs(way) / slice_bytes_;
    if (way == 0 || shift >= length_ || pass.target != domain_.whole()) {
      return engine_->advance(schedule, pass);
    }

    // Counted from the end where the pass starts.
    const auto slices = [&](Index begin, Index end) {
      return way < 0 ? pass.target.with(axis_, begin, end)
                     : pass.target.with(axis_, length_ - end, length_ - begin);
    };

    // On a periodic axis the last slices read the first, which by then are gone. So they go first.
    const Index end = length_ - wrapping_slices(pass.levels);
    const Box last = slices(end, length_);
    const Index last_start = last.begin[axis_] * slice_bytes_;
    Pass band = pass;
    if (!last.empty()) {
      band.target = last;
      band.output = static_cast<std::byte*>(aside_.data()) - last_start;
      engine_->advance(schedule, band);
    }

    band.output = pass.output;
    const Index thickness = band_slices(domain_, shift, pass.levels);
    for (Index begin = 0; begin < end; begin += thickness) {
      band.target = slices(begin, smaller(begin + thickness, end));
      engine_->advance(schedule, band);
    }
    if (last.empty()) return;
    queue_copy(CopyDirection::device_to_device, static_cast<std::byte*>(pass.output) + last_start,
               aside_.data(), (length_ - end) * slice_bytes_, stream_);
  }

  void finish() override { engine_->finish(); }
  std::optional<Change> foresee(const Pass& pass) override { return engine_->foresee(pass); }

 private:
  Index wrapping_slices(int levels) const {
    return domain_.is_periodic(axis_) ? domain_.halo(levels)[axis_] : 0;
  }

  const Domain& domain_;
  int axis_;
  Index length_;
  Index slice_bytes_;
  std::unique_ptr<Engine> engine_;
  StreamHandle stream_;
  Allocation aside_;
};

}  // namespace

Index band_slices(const Domain& domain, Index shift, int levels) {
  const int axis = domain.rank - 1;
  const Index length = domain.extent[axis];
  return shift == 0 ? length : even_length(length, shift - domain.halo(levels)[axis]);
}

std::unique_ptr<Engine> make_shifting_engine(const Program& program, std::unique_ptr<Engine> engine,
                                             StreamHandle stream) {
  return std::make_unique<ShiftingEngine>(program, std::move(engine), stream);
}

}  // namespace pskel::detail
