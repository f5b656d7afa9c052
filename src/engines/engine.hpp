// An engine does one thing: it advances a box of cells by the levels of one pass.
#pragma once

#include <memory>
#include <optional>

#include "containers/binding.hpp"
#include "engines/slabs/plan.hpp"
#include "pskel/engines/kernels.hpp"

namespace pskel::detail {

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  // Takes the memory that such passes need. So a run that lacks it fails between steps.
  virtual void prepare(const Phase& /*phase*/) {}

  // May return before the work is done.
  virtual void advance(const Phase& phase, const Pass& pass) = 0;

  // Returns when all of it is.
  virtual void finish() {}

  // What a step from the pass's inputs would change, if that is cheaper to learn than to take it.
  virtual std::optional<Change> foresee(const Pass& /*pass*/) { return {}; }
};

// What an engine is built from. All of it outlives the engine.
struct Work {
  const Binding& rule;
  const Kernels& kernels;
  const Problem& problem;
  bool flushes_denormals;
};

std::unique_ptr<Engine> make_sequential_engine(const Work& work);
std::unique_ptr<Engine> make_openmp_engine(const Work& work);
std::unique_ptr<Engine> make_cuda_engine(const Work& work, StreamHandle stream);
std::unique_ptr<Engine> make_slab_engine(const Work& work, const GpuFacts& gpu,
                                         const SlabLayout& layout, Transfers& transfers);

// Asks CUDA how the compiled kernels came out on the current GPU.
GpuFacts survey_kernels(const GpuKernels& kernels, const Problem& problem);

CpuFacts survey_cpu(int threads_asked);

}  // namespace pskel::detail
