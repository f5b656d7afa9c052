// An engine does one thing: it advances the grid by the steps of one pass.
#pragma once

#include <memory>

#include "engines/plan.hpp"
#include "pskel/containers/storage.hpp"
#include "pskel/engines/kernels.hpp"

namespace pskel::detail {

// An engine takes all the memory that it needs when it is built. So a run that lacks memory fails
// before it has changed a cell.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  // May return before the work is done.
  virtual void advance(const Phase& phase, const Pass& pass) = 0;

  // Returns when all of it is.
  virtual void finish() {}
};

// What an engine is built from. All of it outlives the engine.
struct Work {
  const void* rule;
  const Kernels& kernels;
  const Problem& problem;
  const Plan& plan;
  bool flushes_denormals;
};

std::unique_ptr<Engine> make_sequential_engine(const Work& work);
std::unique_ptr<Engine> make_openmp_engine(const Work& work);
std::unique_ptr<Engine> make_cuda_engine(const Work& work, bool checked, Transfers& transfers);

// Asks CUDA how the compiled kernels came out on the current GPU.
GpuFacts survey_kernels(const GpuKernels& kernels, const Problem& problem);

}  // namespace pskel::detail
