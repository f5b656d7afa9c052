// A run with the whole grid on one device. Its passes go back and forth between the grid and a
// spare.
#include "skeletons/admission.hpp"
#include "skeletons/explain.hpp"
#include "skeletons/recorder.hpp"
#include "skeletons/stepper.hpp"
#include "skeletons/tuner.hpp"

namespace pskel::detail {
namespace {

class ResidentStepper final : public Stepper {
 public:
  ResidentStepper(const Job& job, Device device, Transfers& transfers)
      : job_(job),
        transfers_(transfers),
        placement_(job, device, job.domain, transfers),
        in_place_(job.target().overlaps(job.source())) {
    placement_.make_fit(gpu_bytes_of(job));
    side_ = placement_.side();
  }

  void explain(RunPlan& plan) override {
    const std::int64_t steps = longest_advance(job_);
    const bool is_settled = recall_heavy_functor(placement_, steps);
    explain_passes(job_, placement_, steps, plan);
    if (is_settled) return;
    plan.why.emplace_back("The first run times a pass, and fuses none if the functor is heavy.");
  }

  void start() override {
    const std::int64_t steps = longest_advance(job_);
    placement_.engine();
    pass_ = bring_cells(job_, placement_, transfers_);
    if (in_place_ || job_.domain.stages > 1) spare_ = job_.target().spare(side_);
    pass_.output = spare_;
    if (!placement_.rehearse(pass_, job_.steps)) backup_ = job_.target().back_up(transfers_);
    spare_heavy_functor(placement_, steps, pass_);
    placement_.prepare(steps);
    if (placement_.is_streamed()) {
      job_.source().pin_host();
      job_.target().pin_host();
      for (const Operand& field : job_.fields) field.grid->pin_host();
    }

    // A step of several passes would write over the cells that it is to be compared with.
    if (job_.goal != nullptr && count_passes(placement_.prepare(1)) > 1) {
      third_ = Allocation(space_of(side_), job_.target().storage().bytes());
    }
    recorder_ =
        std::make_unique<Recorder>(job_.traces, job_.domain.whole(),
                                   job_.source().storage().cell_bytes(), steps, side_, transfers_);
    pass_.recording = recorder_->recording();
    target_ = job_.target().overwrite(side_);
  }

  void advance(std::int64_t steps) override {
    const Plan& plan = placement_.prepare(steps);
    const Turns turns = !in_place_                  ? Turns::ending_in(target_, spare_, plan)
                        : pass_.inputs[0] == spare_ ? Turns{target_, spare_}
                                                    : Turns{spare_, target_};
    pass_.inputs[0] = placement_.advance(plan, pass_, turns);
    pass_.start.step += steps;
    if (job_.traces != nullptr) placement_.engine().finish();
    recorder_->deliver(steps);
  }

  Change measure_step() override {
    const Plan& plan = placement_.prepare(1);
    const void* const before = pass_.inputs[0];
    void* const after = before == spare_ ? target_ : spare_;
    pass_.inputs[0] = placement_.advance(plan, pass_, Turns::ending_in(after, third_.data(), plan));
    pass_.start.step += 1;
    return placement_.compare(before, after, job_.domain.extent.volume());
  }

  std::optional<Change> foresee() override { return placement_.engine().foresee(pass_); }

  void wait() override { placement_.engine().finish(); }

  void finish(Report& report) override {
    placement_.engine().finish();
    if (pass_.inputs[0] == spare_) job_.target().adopt_spare(side_, transfers_);
    job_.target().set_step(pass_.start.step);
    job_.target().settle(transfers_);
    placement_.describe(report);
  }

  void abandon() override {
    if (backup_.data() != nullptr) job_.target().restore(backup_, transfers_);
  }

 private:
  const Job& job_;
  Transfers& transfers_;
  Placement placement_;
  Side side_ = Side::host;
  bool in_place_;
  Pass pass_{};  // Its inputs are the current cells.
  void* target_ = nullptr;
  void* spare_ = nullptr;
  Allocation third_;
  Allocation backup_;  // Of the target, if the rehearsal foresaw a fault.
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace

std::unique_ptr<Stepper> make_resident_stepper(const Job& job, Device device,
                                               Transfers& transfers) {
  return std::make_unique<ResidentStepper>(job, device, transfers);
}

}  // namespace pskel::detail
