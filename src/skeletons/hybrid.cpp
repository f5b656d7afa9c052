// A run on the GPU and the CPU together. Each keeps its slab of the grid, and between rounds they
// trade halos.
#include <cmath>
#include <future>

#include "skeletons/balance.hpp"
#include "skeletons/part.hpp"
#include "skeletons/stepper.hpp"

namespace pskel::detail {
namespace {

// Few enough to keep the halo cheap, and enough for each device's deepest passes. A share that
// streams through the GPU needs more, to pay for its copies.
constexpr std::int64_t wanted_round_steps = 48;
constexpr std::int64_t wanted_streamed_steps = 384;

class HybridStepper final : public Stepper {
 public:
  HybridStepper(const Job& job, const Box& on_gpu, const Box& on_cpu, Transfers& transfers)
      : job_(job), transfers_(transfers) {
    const int axis = slab_axis(job.domain);
    const Index thinnest = smaller(on_gpu.size()[axis], on_cpu.size()[axis]);
    for (const std::int64_t wanted : {wanted_round_steps, wanted_streamed_steps}) {
      round_steps_ = steps_a_round(job, wanted, thinnest);
      gpu_ = std::make_unique<Part>(job, Device::cuda, on_gpu, round_steps_, transfers);
      if (!gpu_->placement().is_streamed()) break;
    }
    cpu_ = std::make_unique<Part>(job, Device::openmp, on_cpu, round_steps_, transfers);
  }

  void explain(RunPlan& plan) override {
    RunPlan on_cpu;
    cpu_->explain(on_cpu);
    gpu_->explain(plan);
    plan.engine += " and " + on_cpu.engine;
    plan.threads = on_cpu.threads;
    plan.why.emplace_back("The figures are those of the GPU's share.");
  }

  void start() override {
    wait_for(transfers_.stream);
    for (Part* const part : parts()) {
      part->start(job_.traces);
      load_part(job_, *part, transfers_);
    }
    home_ = job_.source().current_side();
    job_.target().provide(home_);
    wait_for(transfers_.stream);
  }

  void advance(std::int64_t steps) override {
    const std::int64_t all_steps = steps;
    is_whole_ = false;
    for (; steps > 0; steps -= round_steps_) take_round(smaller(steps, round_steps_));
    for (Part* const part : parts()) part->deliver();
    steps_done_ += all_steps;
    is_whole_ = true;
  }

  Change measure_step() override {
    for (Part* const part : parts()) part->remember();
    advance(1);
    return merged(gpu_->change(), cpu_->change());
  }

  void finish(Report& report) override {
    if (!is_whole_) return;  // The job's grid is still as it was.
    Grid& target = job_.target();
    const std::int64_t step = job_.source().step() + steps_done_;
    const Block cells{target.overwrite(home_), job_.domain.whole(), home_,
                      job_.kernels.result_bytes};
    for (Part* const part : parts())
      copy_piece(cells, part->result(), {part->owned(), {}}, transfers_);
    wait_for(transfers_.stream);
    target.set_step(step);
    target.settle(transfers_);

    Report on_cpu;
    cpu_->placement().describe(on_cpu);
    gpu_->placement().describe(report);
    report.engine += " and " + on_cpu.engine;
    report.threads = on_cpu.threads;
  }

 private:
  std::array<Part*, 2> parts() { return {gpu_.get(), cpu_.get()}; }

  void take_round(std::int64_t steps) {
    if (std::exchange(halos_are_stale_, true)) trade_halos();
    wait_for(transfers_.stream);

    // Launches and copies may block, so the GPU gets a thread of its own.
    auto on_gpu = std::async(std::launch::async, [this, steps, gpu = current_gpu().index] {
      select_gpu(gpu);
      gpu_->advance(steps);
      gpu_->placement().engine().finish();
    });
    cpu_->advance(steps);
    on_gpu.get();
  }

  // A halo may wrap all the way around a small grid, and so back into its own part.
  void trade_halos() {
    for (const Part* const to : parts()) {
      for (const Part* const from : parts()) {
        for (const Piece& piece : pieces_of(job_.domain, to->stored(), from->owned())) {
          if (piece.cells != to->owned())
            copy_piece(to->layer(0), from->layer(0), piece, transfers_);
        }
      }
    }
  }

  const Job& job_;
  Transfers& transfers_;
  std::int64_t round_steps_ = 1;
  std::unique_ptr<Part> gpu_;
  std::unique_ptr<Part> cpu_;
  Side home_ = Side::host;  // Where the grid was, and so where the result goes.
  std::int64_t steps_done_ = 0;
  bool halos_are_stale_ = false;
  bool is_whole_ = true;
};

}  // namespace

std::unique_ptr<Stepper> make_hybrid_stepper(const Job& job, Transfers& transfers, Report& report) {
  const int axis = slab_axis(job.domain);
  const Index length = job.domain.extent[axis];
  const double share =
      job.options.gpu_share ? *job.options.gpu_share : measured_gpu_share(job, transfers);
  const Index cut = std::llround(share * static_cast<double>(length));
  report.gpu_share = static_cast<double>(cut) / static_cast<double>(length);
  if (cut == 0) return make_resident_stepper(job, Device::openmp, transfers);
  if (cut == length) return make_resident_stepper(job, Device::cuda, transfers);
  const Box whole = job.domain.whole();
  return std::make_unique<HybridStepper>(job, whole.with(axis, 0, cut),
                                         whole.with(axis, cut, length), transfers);
}

}  // namespace pskel::detail
