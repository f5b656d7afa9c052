// A run in parts: on the GPU and the CPU together, or over several processes. The parts are copies,
// so a run that fails leaves the grid as it was.
#pragma once

#include "execution/part.hpp"
#include "execution/stepper.hpp"

namespace pskel::detail {

// This process's parts. It has two in a hybrid run, the GPU's first, and over MPI one or none.
using PartList = std::vector<std::unique_ptr<Part>>;

// How parts get their halos. The defaults suit parts that all lie in this process.
class Exchange {
 public:
  Exchange() = default;
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  virtual ~Exchange() = default;

  // Where this process's parts put what they record.
  virtual Traces* own_traces(Traces* all) { return all; }

  // Fills the parts, with their halos.
  virtual void load(const PartList& parts) {
    for (const auto& part : parts) part->load();
  }

  // Renews the grid's halos, for the first of so many rounds that will follow each other.
  virtual void send(const PartList& parts, std::int64_t rounds) = 0;
  virtual void receive(const PartList& /*parts*/) {}

  // Whether the parts should start on their interiors between those two.
  virtual bool overlaps() const { return false; }

  // After the rounds of so many steps, or after a failure in them.
  virtual void conclude(std::int64_t /*steps*/) {}
  virtual void abandon() {}

  // Over all the processes.
  virtual Change total(Change own) { return own; }
  virtual int processes() const { return 1; }
};

std::unique_ptr<Stepper> make_parts_stepper(const Program& program, const Run& run, PartList parts,
                                            std::int64_t round_steps,
                                            std::unique_ptr<Exchange> exchange,
                                            Transfers& transfers);

// The most steps, up to `wanted`, whose halo is small beside a part that is so thick.
std::int64_t steps_a_round(const Domain& domain, const Run& run, std::int64_t wanted,
                           Index thinnest);

}  // namespace pskel::detail
