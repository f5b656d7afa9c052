// An engine does one thing: it advances a box of cells by the levels of one pass.
#pragma once

#include <memory>
#include <optional>

#include "containers/binding.hpp"
#include "engines/plan.hpp"
#include "pskel/engines/program.hpp"

namespace pskel::detail {

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  // Takes the memory that the plan needs. So a run that lacks it fails between steps.
  virtual void prepare(const Plan& /*plan*/) {}

  // May return before the work is done.
  virtual void advance(const Schedule& schedule, const Pass& pass) = 0;

  // Returns when all of it is, and throws any fault of the functor's.
  virtual void finish() {}

  // What a step from the pass's inputs would change, if that is cheaper to learn than to take it.
  virtual std::optional<Change> foresee(const Pass& /*pass*/) { return {}; }
};

// `rule` is the program's, bound to the engine's side. Both must outlive the engine.
std::unique_ptr<Engine> make_cpu_engine(const Program& program, const Binding& rule);
std::unique_ptr<Engine> make_cuda_engine(const Program& program, const Binding& rule,
                                         StreamHandle stream);
std::unique_ptr<Engine> make_slab_engine(const Program& program, const Binding& rule,
                                         const SlabLayout& layout, Transfers& transfers);

}  // namespace pskel::detail
