// Lays a grid out over the GPU and the CPU together. Each gets a part, cut across the slowest axis.
#include <algorithm>
#include <cmath>

#include "execution/parts.hpp"
#include "execution/whole_grid.hpp"
#include "planning/balance.hpp"
#include "planning/gpu_tuning.hpp"
#include "planning/memo.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

class LocalExchange final : public Exchange {
 public:
  LocalExchange(const Domain& whole, Transfers& transfers) : whole_(whole), transfers_(transfers) {}

  // A halo may wrap all the way around a small grid, and so back into its own part.
  void send(const PartList& parts, std::int64_t /*rounds*/) override {
    for (const auto& to : parts) {
      for (const auto& from : parts) {
        for (const Piece& piece : pieces_of(whole_, to->stored, from->owned)) {
          if (piece.cells != to->owned) copy_piece(to->layer(0), from->layer(0), piece, transfers_);
        }
      }
    }
  }

 private:
  const Domain& whole_;
  Transfers& transfers_;
};

// It takes more and more steps of a sample, so that a heavy functor is not timed for long.
double seconds_a_step(const Program& program, const Run& run, Device device, Transfers& transfers) {
  const Domain& domain = program.domain;
  const int axis = slab_axis(domain);
  const Index slices = std::clamp<Index>(
      tuning::sample_cells / domain.extent.with(axis, 1).volume(), 1, domain.extent[axis]);
  const std::int64_t most = steps_a_round(domain, run, tuning::most_sample_steps, slices);
  Part part(program, run, device, domain.whole().with(axis, 0, slices), most, transfers);
  part.start(nullptr);

  double seconds = 0;
  std::int64_t steps = 0;
  for (std::int64_t next = 1; steps < most && (next <= 4 || seconds < tuning::sample_seconds);
       next *= 4) {
    steps = smaller(next, most);
    for (int turn = 0; turn < 2; ++turn) {  // The first touches the pages, and loads the kernels.
      part.load();
      wait_for(transfers.stream);
      part.loaded();
      wait_for(transfers.stream);
      const Stopwatch stopwatch;
      part.advance(steps);
      part.deliver();
      seconds = stopwatch.seconds();
    }
  }
  return seconds / static_cast<double>(steps * slices) * static_cast<double>(domain.extent[axis]);
}

// Each kind of run is timed once.
double measured_gpu_share(const Program& program, const Run& run, Transfers& transfers) {
  WholeGrid alone(program, run, Device::cuda, transfers);
  Planner& planner = alone.planner();
  const auto measure = [&] {
    return StepSeconds{seconds_a_step(program, run, Device::cuda, transfers),
                       seconds_a_step(program, run, Device::openmp, transfers)};
  };
  const auto known = recall<StepSeconds>(planner.kind(), run.steps, run.options.threads, measure);
  StepSeconds seconds = *known;  // NOLINT(bugprone-unchecked-optional-access): it was measured.

  const auto bytes =
      static_cast<double>(TurningGrids::bytes(program.cells, program.domain.extent.volume()));
  if (planner.slabs()) {
    const auto visits = static_cast<double>(count_passes(planner.plan(run.steps)));
    const double copies =
        visits * bytes / (gpu_tuning::bus_bytes_a_cycle * gpu_tuning::cycles_a_second);
    seconds.on_gpu = larger(seconds.on_gpu, copies / static_cast<double>(run.steps));
  }
  log_parts(LogLevel::debug, "a step takes ", seconds.on_gpu, " s on the GPU, and ", seconds.on_cpu,
            " s on the CPU");
  return best_gpu_share(seconds, run.steps, bytes / 2);
}

}  // namespace

std::unique_ptr<Stepper> make_hybrid_stepper(const Program& program, const Run& run,
                                             Transfers& transfers) {
  const Domain& domain = program.domain;
  const int axis = slab_axis(domain);
  const Index length = domain.extent[axis];
  const std::optional<double> asked = run.options.gpu_share;
  const double share = asked ? *asked : measured_gpu_share(program, run, transfers);
  const Index cut = std::llround(share * static_cast<double>(length));
  if (cut == 0 || cut == length) {
    return std::make_unique<WholeGrid>(program, run, cut == 0 ? Device::openmp : Device::cuda,
                                       transfers);
  }

  PartList parts(2);
  std::int64_t round_steps = 0;
  const auto part_on = [&](Device device, Index begin, Index end) {
    return std::make_unique<Part>(program, run, device, domain.whole().with(axis, begin, end),
                                  round_steps, transfers);
  };
  for (const Index wanted : {tuning::hybrid_round_steps, tuning::streamed_round_steps}) {
    round_steps = steps_a_round(domain, run, wanted, smaller(cut, length - cut));
    parts.front() = part_on(Device::cuda, 0, cut);
    if (!parts.front()->planner().slabs()) break;
  }
  parts.back() = part_on(Device::openmp, cut, length);
  return make_parts_stepper(program, run, std::move(parts), round_steps,
                            std::make_unique<LocalExchange>(domain, transfers), transfers);
}

}  // namespace pskel::detail
