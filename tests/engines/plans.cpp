// The planner, for devices that need not be there.
#include "planning/plans.hpp"
#include "engines/cuda/layouts.hpp"
#include "planning/balance.hpp"
#include "pskel/engines/cuda/tuning.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace pskel::detail;

namespace {

const CpuFacts server{.threads = 16, .level2_bytes = 2 << 20};
const CpuFacts one_core{.threads = 1, .level2_bytes = 2 << 20};
const GpuFacts card{.multiprocessors = 132,
                    .shared_bytes = 227 << 10,
                    .direct_segment = 4,
                    .has_tiles = true,
                    .strips = {{{{16, 4, 4, 3, 3}, 0, 528}, {{4, 4, 4, 3, 3}, 0, 1584}}}};

const PlanLimits free_hand{.most_fused_steps = 1000};

Program heat(int width, int height, const Edges& edges = {}) {
  return {make_domain(make_shape(width, height), footprint_of(star<2, 1>), edges),
          {{4}},
          footprint_of(star<2, 1>)};
}

EngineKind engine_for_square(int side, edge::Rule rule, const CpuFacts& cpu) {
  Edges edges;
  edges.fill({rule});
  return plan_on(cpu, heat(side, side, edges), free_hand, 480).front().engine;
}

}  // namespace

TEST_SUITE_BEGIN("plans");

TEST_CASE("a plan takes exactly its steps, in passes no longer than allowed") {
  for (const int side : {1, 7, 300, 16384, INT32_MAX}) {
    for (const std::int64_t steps : {1LL, 2LL, 17LL, 97LL, 480LL, (1LL << 62) + 1}) {
      for (const int most_levels : {1, 3, 16, 1000}) {
        const Program program = heat(side, std::min(side, 16384));
        const PlanLimits limits{most_levels};
        for (const Plan& plan :
             {plan_on(server, program, limits, steps), plan_on(card, program, limits, steps)}) {
          std::int64_t total = 0;
          for (const Schedule& schedule : plan) {
            REQUIRE((schedule.levels <= most_levels && schedule.passes > 0 &&
                     schedule.tile.volume() > 0));
            total += schedule.levels * schedule.passes;
          }
          REQUIRE(total == steps);
        }
      }
    }
  }
}

TEST_CASE("a large grid is fused, on every thread") {
  const Schedule on_cpu = plan_on(server, heat(16000, 16000), free_hand, 480).front();
  CHECK((on_cpu.engine == EngineKind::rings && on_cpu.levels >= 16 && on_cpu.threads == 16));
  const Schedule on_gpu = plan_on(card, heat(16384, 16384), free_hand, 480).front();
  CHECK((on_gpu.engine == EngineKind::strips && on_gpu.levels == 16));
}

TEST_CASE("a grid in the cache is fused only where its threads would mostly wait for each other") {
  CHECK(engine_for_square(256, edge::Rule::fixed, server) == EngineKind::rings);
  CHECK(engine_for_square(1024, edge::Rule::fixed, server) == EngineKind::rows);
  CHECK(engine_for_square(256, edge::Rule::fixed, one_core) == EngineKind::rows);
}

TEST_CASE("a large volume leans, on any count of threads") {
  const Footprint mask = footprint_of(star<3, 1>);
  const Program program{make_domain(make_shape(640, 640, 640), mask, {}), {{4}}, mask};
  CHECK(plan_on(one_core, program, free_hand, 48).front().engine == EngineKind::leaning);
  CHECK(plan_on(server, program, free_hand, 48).front().engine == EngineKind::leaning);
  const CpuFacts laptop{.threads = 2, .level2_bytes = 512 << 10, .is_amd = true};
  CHECK(plan_on(laptop, program, free_hand, 48).front().engine == EngineKind::leaning);
}

TEST_CASE("split cells lean, in as many bands for each thread") {
  const Footprint mask = footprint_of(star<3, 1>);
  const Program program{make_domain(make_shape(300, 280, 260), mask, {}, 2), {{24}}, mask};
  const Schedule schedule =
      plan_on(server, program, {.most_fused_steps = 1000, .splits = true}, 48).front();
  CHECK((schedule.engine == EngineKind::leaning && schedule.levels >= 4 && schedule.threads == 16));
  const Index bands = div_up(280 + schedule.levels, schedule.tile.y);
  CHECK((bands % 16 == 0 || bands % 16 > 12));
}

TEST_CASE(
    "large cells that are not split take one step a pass where fusing promises next to nothing") {
  const CpuFacts two_cores{.threads = 2, .level2_bytes = 1 << 20, .is_amd = true};
  const Domain lattice = make_domain(make_shape(4000, 4000), footprint_of(box<2, 1>), {});
  CHECK(plan_on(two_cores, {lattice, {{36}}, footprint_of(box<2, 1>)}, free_hand, 12)
            .front()
            .engine == EngineKind::rows);
}

TEST_CASE("slabs take exactly their steps, with enough a visit to hide the copies") {
  const Program program = heat(65536, 65536);
  const SlabLayout layout = slab_layout(program, std::size_t{4} << 30);
  CHECK((layout.buffers == 2 && layout.thickness == 4096));
  const Plan plan = plan_slabs(card, program, free_hand, 4000, layout);
  std::int64_t steps = 0;
  for (const Schedule& schedule : plan) {
    CHECK(schedule.tile.y + 2L * schedule.levels == 4096);
    CHECK(2 * schedule.levels > plan.front().levels);
    steps += schedule.levels * schedule.passes;
  }
  CHECK(steps == 4000);
  CHECK((plan.front().levels > 200 && plan.front().levels <= 1024 &&
         plan.front().visit.front().levels == 16));
}

TEST_CASE("a hybrid run shares its grid only where that is faster than either device") {
  CHECK(best_gpu_share({.on_gpu = 0.01, .on_cpu = 0.03}, 10'000, 1e9) == 0.75);
  CHECK(best_gpu_share({.on_gpu = 0.01, .on_cpu = 0.03}, 10, 1e9) == 1);
  CHECK(best_gpu_share({.on_gpu = 0.001, .on_cpu = 0.06}, 10'000, 1e9) == 1);
  CHECK(best_gpu_share({.on_gpu = 5e-6, .on_cpu = 1e-6}, 10'000, 1e3) == 0);
}

TEST_CASE("a tiny grid wakes no threads, and a kernel that spills is passed over") {
  CHECK(plan_on(server, heat(20, 20), free_hand, 100).front().threads == 1);
  GpuFacts spilling = card;
  spilling.strips[0].stack_bytes = 500;
  CHECK(plan_on(spilling, heat(16384, 16384), free_hand, 480).front().levels == 4);
}

TEST_CASE("a stack of five levels is worth a few spilled registers, but not many") {
  Edges edges;
  edges.fill({edge::periodic});
  const Footprint mask = footprint_of(star<3, 1>);
  const Program cube{make_domain(make_shape(1024, 1024, 1024), mask, edges), {{4}}, mask};
  const RuleSize size{.rank = 3, .cell_bytes = 4, .mask = mask};
  const auto levels_with = [&](std::size_t stack_bytes) {
    GpuFacts gpu = card;
    gpu.strips = {{{stack_shape(size, 0), stack_bytes, 132}, {stack_shape(size, 1), 0, 132}}};
    return plan_on(gpu, cube, free_hand, 60).front().levels;
  };
  CHECK(levels_with(24) == 5);
  CHECK(levels_with(72) == 4);
}

TEST_CASE("no tile or rim needs more shared memory than its card has") {
  int fused = 0;
  // The most for a block on sm_75, sm_80, sm_86 and sm_120, and sm_90.
  for (const std::size_t kibibytes : {64, 163, 99, 227}) {
    GpuFacts gpu = card;
    gpu.shared_bytes = kibibytes << 10;
    for (const int side : {200, 1024, 1700, 16384}) {
      for (const std::size_t cell_bytes : {1, 4, 8, 36}) {
        Program program = heat(side, side);
        program.cells = {{cell_bytes}};
        const Domain& domain = program.domain;
        for (const Schedule& schedule : candidates_on(gpu, program, free_hand, 480)) {
          if (schedule.engine == EngineKind::direct) continue;
          const bool has_rim = schedule.engine == EngineKind::strips;
          const Box interior =
              has_rim ? strip_interior(domain, gpu.strips.at(schedule.kernel).shape) : Box{};
          const Index rim = schedule.rim_length;
          const TileLayout layout =
              tile_layout(domain, domain.whole(), interior,
                          has_rim ? Point{rim, rim, rim} : schedule.tile, schedule.levels);
          REQUIRE(tile_shared_bytes(program.cells, layout.buffer_cells) <= gpu.shared_bytes);
          ++fused;
        }
      }
    }
  }
  CHECK(fused > 100);
}
