// A box of a job's grid with a halo, in memory of its own on one device. It advances in rounds of a
// few steps, and between them its owner renews the halo.
#pragma once

#include <memory>

#include "engines/parts.hpp"
#include "engines/turning_grids.hpp"
#include "skeletons/placement.hpp"
#include "skeletons/recorder.hpp"

namespace pskel::detail {

class Part {
 public:
  // `other_bytes` is what the caller will keep on the GPU besides, if the part lies there.
  Part(const Job& job, Device device, const Box& owned, std::int64_t round_steps,
       Transfers& transfers, GpuBytes other_bytes = {});

  const Box& owned() const { return owned_; }
  const Box& stored() const { return stored_; }
  Side side() const { return placement_.side(); }
  Placement& placement() { return placement_; }

  void explain(RunPlan& plan) const;

  // Takes its memory, and records those probes of `traces` that it owns. Then the owner fills every
  // layer, and calls `loaded`.
  void start(Traces* traces, Allocation used = {});
  void loaded();

  // The current cells of the grid, or those of a field.
  Block layer(std::size_t number) const;

  // The same for the grid, once it has taken a step: `apply` may have changed the cells' type.
  Block result() const { return {pass_.inputs[0], stored_, side(), job_.kernels.result_bytes}; }

  // Queues one round. With `wait_for_halo`, it starts on the cells that need none of the halo.
  void advance(std::int64_t steps, const std::function<void()>& wait_for_halo = nullptr);

  // Waits for the rounds, and adds their steps to the traces.
  void deliver();

  // Call one before a round, and the other after it, for the change in the owned cells.
  void remember();
  Change change();

  Allocation release_memory() { return std::move(grids_.memory); }

 private:
  void* other_grid() const {
    return pass_.inputs[0] == grids_.second() ? grids_.layer(0) : grids_.second();
  }

  const Job& job_;
  Transfers& transfers_;
  Box owned_;
  Box stored_;
  std::int64_t round_steps_;
  Placement placement_;
  TurningGrids grids_;
  Allocation remembered_;
  std::unique_ptr<Recorder> recorder_;
  Pass pass_{};
  std::int64_t undelivered_ = 0;
};

// Fills a part from the whole grid and its fields, wherever their current cells are.
void load_part(const Job& job, Part& part, Transfers& transfers);

// The most steps, up to `wanted`, whose halo is small beside a share that is so thick.
std::int64_t steps_a_round(const Job& job, std::int64_t wanted, Index thinnest);

}  // namespace pskel::detail
