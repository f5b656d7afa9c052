// What a run refuses, and that a refusal changes nothing.
#include <limits>
#include <stdexcept>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

struct ReadOffsetOnce {
  int dx;
  int dy;

  PSKEL_FN int operator()(Neighbours<int, 2> u) const {
    return u.x() == 4 && u.y() == 3 ? u(dx, dy) : u(0, 0);
  }
};

}  // namespace

TEST_SUITE_BEGIN("refusals");

TEST_CASE("unsound arguments") {
  const Stencil count(star<1, 1>, edge::clamp, AddOne{});
  Array<int, 1> grid(10);
  const auto with = [](auto change) {
    RunOptions options = on_device();
    change(options);
    return options;
  };
  CHECK_REFUSED(Error, "cannot be negative, but it is -1", count.run(grid, -1, on_device()));
  CHECK_REFUSED(Error, "threads",
                count.run(grid, 1, with([](RunOptions& to) { to.threads = -2; })));
  CHECK_REFUSED(Error, "fused_steps",
                count.run(grid, 1, with([](RunOptions& to) { to.fused_steps = -1; })));
  CHECK_REFUSED(Error, "every cannot be negative",
                count.run(grid, 1, with([](RunOptions& to) { to.every = -5; })));
  CHECK_REFUSED(Error, "gpu_share must be from 0 to 1, not 2",
                count.run(grid, 1, with([](RunOptions& to) { to.gpu_share = 2; })));
  if (gpus().empty())
    CHECK_REFUSED(DeviceError, "cannot run on hybrid",
                  count.run(grid, 1, {.device = Device::hybrid}));
  CHECK_REFUSED(ShapeError, "the output has 9 cells, but the grid has 10",
                count.apply(grid, Array<int, 1>(9), on_device()));
  CHECK_REFUSED(ShapeError, "field 1 has 2 cells, but the grid has 10",
                Stencil(star<1, 1>, edge::clamp, AddField{}, Array<int, 1>(2)).run(grid, 1));
  CHECK_REFUSED(Error, "shares storage",
                Stencil(star<1, 1>, edge::clamp, AddField{}, grid).run(grid, 1));
  CHECK_REFUSED(Error, "2.5, does not fit",
                Stencil(star<1, 1>, edge::constant(2.5), AddOne{}).run(grid, 1));
  const auto lopsided = Boundary<int, 1>(edge::clamp).set(Face::x_low, edge::periodic);
  CHECK_REFUSED(Error, "only one face", Stencil(star<1, 1>, lopsided, AddOne{}).run(grid, 1));
  Boundary<int, 1> ends(edge::clamp);
  CHECK_REFUSED(ShapeError, "no y axis", ends.set(Axis::y, edge::fixed));
  CHECK(grid.step() == 0);

  grid.set_step(std::numeric_limits<std::int64_t>::max());
  CHECK_REFUSED(Error, "overflow", count.run(grid, 1, on_device()));
  CHECK(cells_of(grid) == std::vector<int>(10, 0));
}

TEST_CASE("the choice of device") {
  const Stencil count(star<1, 1>, edge::clamp, AddOne{});
  const Array<int, 1> grid(10);
  {
    const Variable choice("PSKEL_DEVICE", std::string(to_string(device())).c_str());
    CHECK(count.run(grid, 1).device == device());
    CHECK(count.run(grid, 1, {.device = Device::sequential}).device == Device::sequential);
  }
  {
    const Variable choice("PSKEL_DEVICE", "abacus");
    CHECK_REFUSED(DeviceError, "PSKEL_DEVICE: there is no device 'abacus'", count.run(grid, 1));
  }
  const Variable choice("PSKEL_DEVICE", "");
  const Report report = count.run(grid, 1);
  if (gpus().empty()) {
    CHECK(report.device == Device::openmp);
    CHECK(holds(to_string(report), why_no_gpu()));
    CHECK_REFUSED(DeviceError, why_no_gpu().c_str(), count.run(grid, 1, {.device = Device::cuda}));
    CHECK_REFUSED(DeviceError, "cannot run on hybrid",
                  count.run(grid, 1, {.device = Device::hybrid}));
  } else {
    CHECK(report.device == Device::cuda);
  }
}

TEST_CASE("checked mode names the offset, the mask and the cell") {
  RunOptions checked = on_device();
  checked.checked = true;
  const Array<int, 2> grid(9, 8);
  const auto reading = [](int dx, int dy) {
    return Stencil(star<2, 1>, edge::clamp, ReadOffsetOnce{dx, dy});
  };
  CHECK_REFUSED(ShapeError, "the offset (-2, 0) at the cell (4, 3), outside its mask star<2, 1>",
                reading(-2, 0).run(grid, 20, checked));
  CHECK_REFUSED(ShapeError, "the offset (1, 1)", reading(1, 1).run(grid, 20, checked));
  CHECK_REFUSED(ShapeError, "the offset (0, 2000000000)",
                reading(0, 2000000000).run(grid, 1, checked));
  CHECK(reading(0, 1).run(grid, 20, checked).steps == 20);

  const Variable setting("PSKEL_CHECKED", "1");
  CHECK_REFUSED(ShapeError, "the offset (1, 1)", reading(1, 1).apply(grid, grid, on_device()));
  const Variable nonsense("PSKEL_CHECKED", "maybe");
  CHECK_REFUSED(Error, "PSKEL_CHECKED must be 0 or 1", reading(0, 1).run(grid, 1, on_device()));
}
