// A job on the device that was chosen for it: its plans, its engines, and its cells.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engines/engine.hpp"
#include "pskel/skeletons/job.hpp"

namespace pskel::detail {

class Placement {
 public:
  Placement(const Job& job, Device device);

  Side side() const { return device_ == Device::cuda ? Side::device : Side::host; }
  const Tuned::Key& key() const { return key_; }

  Plan plan() const;
  std::vector<Phase> candidates() const;  // The one-step engine comes first.

  // Whether nothing but the planner's estimates chose the depth.
  bool is_estimated() const;
  void forbid_fusing() { problem_.most_depth = 1; }

  // The plan must outlive the engine.
  std::unique_ptr<Engine> make_engine(const Plan& plan);

  // Brings the grid and the fields to the device, once. The pass lacks its output and its depth.
  Pass first_pass();

  Transfers transfers;

 private:
  const Job& job_;
  Device device_;
  bool checked_;
  Problem problem_;
  CpuInfo cpu_;
  GpuFacts gpu_;
  Tuned::Key key_;
  std::optional<Pass> first_pass_;
};

}  // namespace pskel::detail
