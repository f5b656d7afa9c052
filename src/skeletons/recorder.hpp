// Room on one side for what a run's probes record.
#pragma once

#include <memory>
#include <vector>

#include "pskel/containers/probes.hpp"
#include "pskel/containers/storage.hpp"
#include "pskel/engines/pass.hpp"

namespace pskel::detail {

// The most steps that a run takes between two deliveries, which bounds that room. With no probes it
// only keeps the planner's counts from overflowing.
std::int64_t most_steps_at_once(const Traces* traces, std::size_t cell_bytes);

class Recorder {
 public:
  // It takes the probes that lie in `cells`, for up to so many steps at once. There may be none.
  Recorder(Traces* traces, const Box& cells, std::size_t cell_bytes, std::int64_t steps, Side side,
           Transfers& transfers);

  // For a pass that starts `steps_done` after the last delivery, over a domain that starts at
  // `corner`.
  Recording recording(std::int64_t steps_done = 0, Point corner = {}) const;

  // Adds what was recorded to the traces, which must have room for it.
  void deliver(std::int64_t steps);

 private:
  Traces* traces_;
  std::size_t cell_bytes_;
  Transfers& transfers_;
  std::vector<std::size_t> numbers_;  // Of the probes, in the order of memory.
  std::unique_ptr<Storage> points_;
  std::unique_ptr<Storage> values_;
  Side side_;
};

}  // namespace pskel::detail
