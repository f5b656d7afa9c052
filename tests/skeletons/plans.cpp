// Stencil::plan.
#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("tuning");

TEST_CASE("a plan says what the run then does, and changes nothing") {
  const Stencil heat(star<2, 1>, edge::clamp, Diffuse{0.2F});
  const int side = device() == Device::sequential ? 50 : 1500;
  Array<float, 2> grid(side, side);
  grid(7, 7) = 1;
  std::vector<RunOptions> all{
      on_device(),
      {.device = device(), .fused_steps = 2},
      {.device = device(), .checked = true},
      {.device = device(), .every = 3, .observer = [](auto) { return true; }}};
  if (device() == Device::cuda) {
    all.push_back({.device = Device::cuda, .device_memory = 4 << 20});
    all.push_back({.device = Device::hybrid, .gpu_share = 0.5});
  }
  for (const RunOptions& options : all) {
    const std::int64_t step = grid.step();
    const std::int64_t blocks = detail::live_allocations();
    const RunPlan plan = heat.plan(grid, 24, options);
    CHECK((grid.step() == step && detail::live_allocations() == blocks));
    const Report report = heat.run(grid, 24, options);
    INFO(to_string(plan));
    CHECK(plan.engine == report.engine);
    CHECK(plan.fused_steps == report.fused_steps);
    CHECK((plan.device == report.device && plan.threads == report.threads &&
           plan.gpu_share == report.gpu_share));
    CHECK((plan.tile.size() == 2 && plan.tiles > 0 && plan.why.size() >= 2));
  }
  CHECK(holds(to_string(heat.plan(grid, 0, on_device())), "There is nothing to do."));
  CHECK_REFUSED(Error, "cannot be negative", heat.plan(grid, -1, on_device()));
}

TEST_CASE("a plan counts the halos' work and the bytes") {
  const Array<float, 2> grid(640, 400);
  Stencil heat(star<2, 1>, edge::clamp, Diffuse{0.2F});
  const RunPlan single = heat.plan(grid, 1, on_device());
  CHECK((single.redundant_work == 0 && single.bytes_per_cell_step == 8));
  if (device() == Device::sequential) return;

  // The two levels take 66 x 42 and 64 x 40 cells, and the first reads 68 x 44.
  const bool on_gpu = device() == Device::cuda;
  detail::Access::overrides(heat) = {on_gpu ? detail::EngineKind::tiles : detail::EngineKind::rings,
                                     {64, 40, 1}};
  const RunPlan fused = heat.plan(grid, 2, on_device());
  CHECK((fused.tile == std::vector<std::int64_t>{64, 40} && fused.tiles == 100));
  CHECK(fused.redundant_work == doctest::Approx((66 * 42 + 2560) / 5120.0 - 1));
  CHECK(fused.bytes_per_cell_step == doctest::Approx(4 * (68 * 44 + 2560) / 5120.0));
  CHECK(holds(to_string(fused), "\ntiles           100 of 64 x 40\nredundant work  4.1%\n"));
}
