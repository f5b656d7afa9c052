// Stencil::tune. Which plan wins depends on the machine, so nothing here depends on that.
#include "differential/scramble.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

struct Stir {
  PSKEL_FN std::uint32_t operator()(Neighbours<std::uint32_t, 2> u) const {
    return mix_mask<StaticMask<2, 1, true>>(mix_cell(u.x() + 1000 * u.y(), u.step()), u);
  }
};

}  // namespace

TEST_SUITE_BEGIN("tuning");

TEST_CASE("tune changes no cell and writes no file, and later runs take its plan") {
  const ScratchFolder folder;
  Stencil stir(star<2, 1>, edge::mirror, Stir{});
  const Array<std::uint32_t, 2> grid(333, 211);
  stir.run(grid, 3, on_device());
  const Array<std::uint32_t, 2> expected = grid.clone();

  const Report tuned = stir.tune(grid, on_device(), 12);
  CHECK((tuned.device == device() && tuned.fused_steps <= 12 && tuned.cells_per_second > 0));
  CHECK(cells_of(grid) == cells_of(expected));
  CHECK((grid.step() == 3 && folder.entries() == 0));

  const Report report = stir.run(grid, 7 * tuned.fused_steps, on_device());
  CHECK((report.engine == tuned.engine && report.fused_steps == tuned.fused_steps));
  RunOptions shallow = on_device();
  shallow.fused_steps = 1;
  CHECK(stir.run(grid, 2, shallow).fused_steps == 1);
  stir.run(grid, 29, on_device());
  stir.run(expected, 7 * tuned.fused_steps + 31, {.device = Device::sequential});
  CHECK(cells_of(grid) == cells_of(expected));
}

TEST_CASE("what tune found holds for that shape alone") {
  Stencil stir(star<2, 1>, edge::clamp, Stir{});
  const Array<std::uint32_t, 2> wide(900, 400);
  const auto plan_for_wide = [&] { return to_string(stir.plan(wide, 20, on_device())); };
  const std::string before = plan_for_wide();
  stir.tune(Array<std::uint32_t, 2>(5, 3), on_device());
  CHECK(plan_for_wide() == before);
  CHECK(stir.tune(Array<std::uint32_t, 2>(), on_device()).steps == 0);
}
