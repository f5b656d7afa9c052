// The plans of one program on one device.
#pragma once

#include <map>
#include <string>

#include "planning/choice.hpp"
#include "planning/plans.hpp"

namespace pskel::detail {

// Runs of one kind are alike enough that what was timed for one holds for the others.
struct RunKind {
  void (*rule)() = nullptr;  // One of its kernels, which stands for all its types.
  Point extent;
  int radius = 0;
  int points = 0;
  unsigned periodic_axes = 0;
  int threads = 0;
  int gpu = -1;
  bool splits = false;

  bool operator==(const RunKind&) const = default;
};

struct Tuned {
  RunKind kind;
  Schedule schedule;
};

class Planner {
 public:
  // For up to so many steps, with so many of the run's processes on this machine. It starts CUDA,
  // but takes no memory. The program and the options must outlive it.
  Planner(const Program& what, Device where, const RunOptions& how, const Hints& hints,
          std::int64_t most_steps, int processes = 1);

  // Lets a GPU that has the whole grid split its rows; and shift it, if the memory is the grid's
  // own.
  void take_whole_grid(bool owns_memory);

  // Where the GPU has no room for so many bytes, the cells stay on the host and visit it in slabs.
  void make_fit(GpuBytes bytes);

  // Each count of steps is planned once.
  const Plan& plan(std::int64_t steps);

  // The kinds of pass for up to so many steps. That of one level comes first.
  std::vector<Schedule> candidates(std::int64_t steps) const;

  // Whether the plan fuses on estimates alone, where a heavy functor would make that a real loss.
  bool needs_trial(std::int64_t steps);
  void disable_fusion();

  const Program& program;
  const Device device;
  const RunOptions& options;
  const bool is_checked;

  const PlanLimits& limits() const { return limits_; }
  const RunKind& kind() const { return kind_; }
  const std::optional<SlabLayout>& slabs() const { return slabs_; }

  // The words of the grid's cell, if its rows are to be split; and whether the CPU then needs no
  // spare.
  const Words* words() const { return limits_.splits ? program.kernels.words : nullptr; }
  bool is_in_place() const {
    return device == Device::openmp && limits_.splits && program.kernels.is_in_place;
  }

  // Where the cells lie.
  Side side() const { return device == Device::cuda && !slabs_ ? Side::device : Side::host; }

 private:
  int most_fused_steps() const;
  void recall_tuned();

  std::shared_ptr<const Tuned> tuned_;
  PlanLimits limits_;
  RunKind kind_;
  CpuFacts cpu_;
  GpuFacts gpu_;
  std::optional<SlabLayout> slabs_;
  std::map<std::int64_t, Plan> plans_;
};

}  // namespace pskel::detail
