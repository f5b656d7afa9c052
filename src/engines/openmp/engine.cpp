// Shares a pass's tiles among the threads.
#include <atomic>

#include "engines/boxes.hpp"
#include "engines/openmp/team.hpp"
#include "engines/openmp/worker.hpp"

namespace pskel::detail {
namespace {

class OpenmpEngine final : public Engine {
 public:
  explicit OpenmpEngine(const Work& work) : work_(work) {
    const int asked_bits = work.problem.overrides.vector_bits;
    const int widest_bits = cpu_info().vector_bits;
    vector_bits_ = asked_bits > 0 ? smaller(asked_bits, widest_bits) : widest_bits;
  }

  void prepare(const Phase& phase) override {
    if (phase.engine != EngineKind::rings) return;
    const std::size_t bytes = phase.threads * ring_bytes(phase);
    if (bytes > rings_.bytes()) rings_ = Allocation(Space::host, bytes);
  }

  void advance(const Phase& phase, const Pass& pass) override {
    const Tiles tiles(pass.target, phase.tile);
    std::atomic<Index> next_tile = 0;
    in_team(phase.threads, work_.flushes_denormals, [&] {
      Sweeper sweeper(work_, vector_bits_, pass);
      if (phase.engine == EngineKind::rows) {
        for_own_share(tiles.count(),
                      [&](Index tile) { step_tile(work_, sweeper, pass, tiles[tile]); });
        return;
      }
      // These tiles are few and large, so a thread takes the next one when it is free.
      auto* const memory =
          static_cast<std::byte*>(rings_.data()) + omp_get_thread_num() * ring_bytes(phase);
      RingWorker worker(work_, sweeper, phase, pass, memory);
      for (Index tile = next_tile++; tile < tiles.count(); tile = next_tile++) {
        worker.advance(tiles[tile]);
      }
    });
  }

 private:
  std::size_t ring_bytes(const Phase& phase) const {
    return RingLayout(work_.problem, phase).bytes(work_.problem);
  }

  Work work_;
  int vector_bits_;
  Allocation rings_;
};

}  // namespace

std::unique_ptr<Engine> make_openmp_engine(const Work& work) {
  return std::make_unique<OpenmpEngine>(work);
}

CpuFacts survey_cpu(int threads_asked) {
  const CpuInfo cpu = cpu_info();
  CpuFacts facts{threads_asked > 0 ? threads_asked : cpu.threads, cpu.level2_bytes};
#ifdef __x86_64__
  facts.is_amd = static_cast<bool>(__builtin_cpu_is("amd"));
#endif
  return facts;
}

}  // namespace pskel::detail
