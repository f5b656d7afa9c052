// The planner, for devices that need not be there.
#include "engines/cuda/layouts.hpp"
#include "engines/slabs/plan.hpp"
#include "skeletons/balance.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace pskel::detail;

namespace {

const CpuFacts server{.threads = 16, .level2_bytes = 2 << 20};
const CpuFacts one_core{.threads = 1, .level2_bytes = 2 << 20};
const GpuFacts card{.multiprocessors = 132,
                    .shared_bytes = 227 << 10,
                    .direct_run = 4,
                    .has_tiles = true,
                    .strips = {{{{16, 4, 4, 3, 3}, 0, 528}, {{4, 4, 4, 3, 3}, 0, 1584}}}};

Problem heat(int width, int height, std::int64_t steps, int most_depth = 1000) {
  return {
      make_domain(make_shape(width, height), footprint_of(star<2, 1>), {}), {4}, steps, most_depth};
}

EngineKind engine_for_square(int side, edge::Rule rule, const CpuFacts& cpu) {
  Edges edges;
  edges.fill({rule});
  Problem problem = heat(side, side, 480);
  problem.domain = make_domain(make_shape(side, side), footprint_of(star<2, 1>), edges);
  return plan_openmp(problem, cpu).front().engine;
}

}  // namespace

TEST_SUITE_BEGIN("plans");

TEST_CASE("a plan takes exactly its steps, in passes no deeper than allowed") {
  for (const int side : {1, 7, 300, 16384, INT32_MAX}) {
    for (const std::int64_t steps : {1LL, 2LL, 17LL, 97LL, 480LL, (1LL << 62) + 1}) {
      for (const int most_depth : {1, 3, 16, 1000}) {
        const Problem problem = heat(side, std::min(side, 16384), steps, most_depth);
        for (const Plan& plan : {plan_openmp(problem, server), plan_cuda(problem, card)}) {
          std::int64_t total = 0;
          for (const Phase& phase : plan) {
            REQUIRE((phase.depth <= most_depth && phase.passes > 0 && phase.tile.volume() > 0));
            total += phase.depth * phase.passes;
          }
          REQUIRE(total == steps);
        }
      }
    }
  }
}

TEST_CASE("a large grid is fused, on every thread") {
  const Phase on_cpu = plan_openmp(heat(16000, 16000, 480), server).front();
  CHECK((on_cpu.engine == EngineKind::rings && on_cpu.depth >= 16 && on_cpu.threads == 16));
  const Phase on_gpu = plan_cuda(heat(16384, 16384, 480), card).front();
  CHECK((on_gpu.engine == EngineKind::strips && on_gpu.depth == 16));
}

TEST_CASE("a grid in the cache is fused only where its threads would mostly wait for each other") {
  CHECK(engine_for_square(256, edge::Rule::fixed, server) == EngineKind::rings);
  CHECK(engine_for_square(1024, edge::Rule::fixed, server) == EngineKind::rows);
  CHECK(engine_for_square(256, edge::Rule::fixed, one_core) == EngineKind::rows);
}

TEST_CASE("a grid in the cache is fused if its faces are not fixed, since those cells are slow") {
  CHECK(engine_for_square(256, edge::Rule::clamp, one_core) == EngineKind::rings);
  CHECK(engine_for_square(256, edge::Rule::periodic, one_core) == EngineKind::rings);
}

TEST_CASE("large cells take one step a pass where fusing promises next to nothing") {
  const CpuFacts two_cores{.threads = 2, .level2_bytes = 1 << 20, .is_amd = true};
  const Domain lattice = make_domain(make_shape(4000, 4000), footprint_of(box<2, 1>), {});
  CHECK(plan_openmp({lattice, {36}, 12, 1000}, two_cores).front().engine == EngineKind::rows);
}

TEST_CASE("slabs take exactly their steps, with enough a visit to hide the copies") {
  const Problem problem = heat(65536, 65536, 4000);
  const SlabLayout layout = slab_layout(problem, std::size_t{4} << 30);
  CHECK((layout.lanes == 2 && layout.thickness == 4096));
  const Plan plan = plan_slabs(problem, card, layout);
  std::int64_t steps = 0;
  for (const Phase& phase : plan) {
    CHECK(phase.tile.y + 2L * phase.depth == 4096);
    CHECK(2 * phase.depth > plan.front().depth);
    steps += phase.depth * phase.passes;
  }
  CHECK(steps == 4000);
  CHECK((plan.front().depth > 200 && plan.front().depth <= 1024 && plan.front().inner_depth == 16));
}

TEST_CASE("a hybrid run shares its grid only where that is faster than either device") {
  CHECK(best_gpu_share({.on_gpu = 0.01, .on_cpu = 0.03}, 10'000, 1e9) == 0.75);
  CHECK(best_gpu_share({.on_gpu = 0.01, .on_cpu = 0.03}, 10, 1e9) == 1);
  CHECK(best_gpu_share({.on_gpu = 0.001, .on_cpu = 0.06}, 10'000, 1e9) == 1);
  CHECK(best_gpu_share({.on_gpu = 5e-6, .on_cpu = 1e-6}, 10'000, 1e3) == 0);
}

TEST_CASE("a tiny grid wakes no threads, and a kernel that spills is passed over") {
  CHECK(plan_openmp(heat(20, 20, 100), server).front().threads == 1);
  GpuFacts spilling = card;
  spilling.strips[0].stack_bytes = 500;
  CHECK(plan_cuda(heat(16384, 16384, 480), spilling).front().depth == 4);
}

TEST_CASE("no tile or rim needs more shared memory than its card has") {
  int fused = 0;
  // The most for a block on sm_75, sm_80, sm_86 and sm_120, and sm_90.
  for (const std::size_t kibibytes : {64, 163, 99, 227}) {
    GpuFacts gpu = card;
    gpu.shared_bytes = kibibytes << 10;
    for (const int side : {200, 1024, 1700, 16384}) {
      for (const std::size_t cell_bytes : {1, 4, 8, 36}) {
        Problem problem = heat(side, side, 480);
        problem.layer_bytes = {cell_bytes};
        const Domain& domain = problem.domain;
        for (const Phase& phase : cuda_candidates(problem, gpu, 480)) {
          if (phase.engine == EngineKind::direct) continue;
          const bool has_rim = phase.engine == EngineKind::strips;
          const Box interior =
              has_rim ? strip_interior(domain, gpu.strips.at(phase.kernel).shape) : Box{};
          const Index rim = phase.rim_length;
          const TileLayout layout =
              tile_layout(domain, domain.whole(), interior,
                          has_rim ? Point{rim, rim, rim} : phase.tile, phase.depth);
          REQUIRE(tile_shared_bytes(problem, layout.buffer_cells) <= gpu.shared_bytes);
          ++fused;
        }
      }
    }
  }
  CHECK(fused > 100);
}
