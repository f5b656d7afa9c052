// Shares a pass's tiles among the threads.
#include <omp.h>

#include <atomic>
#include <exception>

#include "engines/boxes.hpp"
#include "engines/denormals.hpp"
#include "engines/openmp/worker.hpp"

namespace pskel::detail {
namespace {

class OpenmpEngine final : public Engine {
 public:
  explicit OpenmpEngine(const Work& work) : work_(work) {
    const int asked_bits = work.problem.overrides.vector_bits;
    const int widest_bits = cpu_info().vector_bits;
    kernel_ =
        work.kernels.sweep_for(asked_bits > 0 ? smaller(asked_bits, widest_bits) : widest_bits);

    int threads = 0;
    for (const Phase& phase : work.plan) {
      if (phase.engine != EngineKind::rings) continue;
      threads = larger(threads, phase.threads);
      ring_bytes_ = larger(ring_bytes_, RingLayout(work.problem, phase).bytes(work.problem));
    }
    rings_ = Allocation(Space::host, threads * ring_bytes_);
  }

  void advance(const Phase& phase, const Pass& pass) override {
    const Tiles tiles(pass.domain.whole(), phase.tile);
    std::atomic<Index> next_tile = 0;
    std::exception_ptr failure;

#pragma omp parallel num_threads(phase.threads)
    try {
      const DenormalFlush flush(work_.flushes_denormals);
      Sweeper sweeper(work_, kernel_, pass);
      if (phase.engine == EngineKind::rings) {
        // These tiles are few and large, so a thread takes the next one when it is free.
        auto* const memory = static_cast<std::byte*>(rings_.data());
        RingWorker worker(work_, sweeper, phase, pass, memory + omp_get_thread_num() * ring_bytes_);
        for (Index tile = next_tile++; tile < tiles.count(); tile = next_tile++) {
          worker.advance(tiles[tile]);
        }
      } else {
        // A thread takes the same tiles at every step, and finds them in its own cache.
        const Index thread = omp_get_thread_num();
        const Index last = tiles.count() * (thread + 1) / omp_get_num_threads();
        for (Index tile = tiles.count() * thread / omp_get_num_threads(); tile < last; ++tile) {
          step_tile(work_, sweeper, pass, tiles[tile]);
        }
      }
    } catch (...) {
      next_tile = tiles.count();
#pragma omp critical(pskel_failure)
      if (!failure) failure = std::current_exception();
    }
    if (failure) std::rethrow_exception(failure);
  }

 private:
  Work work_;
  SweepKernel kernel_;
  std::size_t ring_bytes_ = 0;  // For each thread.
  Allocation rings_;
};

}  // namespace

std::unique_ptr<Engine> make_openmp_engine(const Work& work) {
  return std::make_unique<OpenmpEngine>(work);
}

}  // namespace pskel::detail
