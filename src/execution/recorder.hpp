// Room for what a run's probes record.
#pragma once

#include "planning/planner.hpp"
#include "pskel/containers/probes.hpp"

namespace pskel::detail {

class Recorder {
 public:
  // Makes `pass` record the probes that lie in `cells`, for up to so many steps at once. There may
  // be none. The pass's domain starts at `corner`.
  void attach(Pass& pass, const Planner& planner, Traces* traces, const Box& cells, Point corner,
              std::int64_t steps, Transfers& transfers);

  // Adds the finished steps to the traces, which must have room for them, and starts anew.
  void deliver(Pass& pass, Transfers& transfers);

 private:
  Traces* traces_ = nullptr;
  std::vector<std::size_t> numbers_;  // Of the probes, in the order of memory.
  Allocation points_;
  Allocation values_;
  Allocation device_points_;
  Allocation device_values_;
};

}  // namespace pskel::detail
