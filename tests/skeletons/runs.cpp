// What run and apply promise about steps, storage and reports.
#include <omp.h>

#include <algorithm>
#include <atomic>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

struct Scheduled {
  struct Source {
    Args2D<int> by_step;
  } source;

  PSKEL_FN int operator()(Neighbours<int, 2> u) const {
    return (u(-1, 0) + u(0, 1)) % 1000 + (u.x() == 5 ? source.by_step(u.y() % 2, u.step()) : 0);
  }
};

struct IsRising {
  PSKEL_FN bool operator()(Neighbours<float, 1> u) const { return u(1) > u(0); }
};

}  // namespace

TEST_SUITE_BEGIN("runs");

TEST_CASE("the result is in the grid for every step count") {
  const Stencil count(star<2, 1>, edge::clamp, AddOne{});
  for (int steps = 0; steps <= 40; ++steps) {
    const Array<int, 2> grid(67, 45);
    CHECK(count.run(grid, steps, on_device()).steps == steps);
    CHECK(cells_of(grid) == std::vector<int>(grid.size(), steps));
    CHECK(grid.step() == steps);
  }
  const Array<int, 2> grid(3, 3);
  count.run(grid, 2, on_device());
  count.run(grid, 3, on_device());
  CHECK(cells_of(grid) == std::vector<int>(9, 5));
}

TEST_CASE("an empty grid does nothing") {
  const Array<int, 2> grid(0, 5);
  CHECK(Stencil(star<2, 1>, edge::clamp, AddOne{}).run(grid, 9, on_device()).steps == 0);
  CHECK(grid.step() == 0);
}

TEST_CASE("apply leaves its input alone, unless that is its output") {
  const Stencil sum(star<1, 1>, edge::constant(0), BoxSum<1>{});
  const Array<int, 1> in = array_of<int>({1, 2, 3, 4}, 4);
  const Array<int, 1> out(4);
  sum.apply(in, out, on_device());
  CHECK(cells_of(in) == std::vector{1, 2, 3, 4});
  CHECK(cells_of(out) == std::vector{3, 6, 9, 7});
  CHECK(in.step() == 0);
  CHECK(out.step() == 1);
  sum.apply(in, in, on_device());
  CHECK(cells_of(in) == std::vector{3, 6, 9, 7});

  std::vector shared{1, 2, 3, 4, 0};
  sum.apply(Array<int, 1>::wrap(shared.data(), 4), Array<int, 1>::wrap(&shared[1], 4), on_device());
  CHECK(shared == std::vector{1, 3, 6, 9, 7});
}

TEST_CASE("apply may change the cell type, but not with fixed edges") {
  const Array<float, 1> in = array_of<float>({1, 2, 1, 5}, 4);
  const Array<bool, 1> out(4);
  Stencil(star<1, 1>, edge::clamp, IsRising{}).apply(in, out, on_device());
  CHECK(std::vector<int>(out.begin(), out.end()) == std::vector{1, 0, 1, 0});
  CHECK_REFUSED(Error, "edge::fixed", Stencil(star<1, 1>, edge::fixed, IsRising{}).apply(in, out));
}

TEST_CASE("no stale copy is ever used") {
  const Stencil twice(star<1, 1>, edge::clamp, Weights{0, 0, 2, 0});
  Array<float, 1> line = array_of<float>({1, 2, 3}, 3);
  twice.run(line, 1, on_device());
  CHECK(cells_of(line) == std::vector<float>{2, 4, 6});
  line.data()[1] = 10;
  twice.run(line, 1, on_device());
  CHECK(cells_of(line) == std::vector<float>{4, 20, 12});
  twice.run(line, 1, {.device = Device::sequential});
  twice.run(line, 1, on_device());
  CHECK(cells_of(line.clone()) == std::vector<float>{16, 80, 48});
}

TEST_CASE("fields, wrapped memory and the functor are read at each run's start") {
  std::vector cells{0, 0};
  Array<int, 1> field(2);
  const Array<int, 1> grid = Array<int, 1>::wrap(cells, 2);
  const Stencil add(star<1, 1>, edge::clamp, AddField{}, field);
  field.fill(1);
  add.run(grid, 3, on_device());
  CHECK(cells == std::vector{3, 3});
  field(0) = 10;
  cells[1] = 100;
  add.run(grid, 2, on_device());
  CHECK(cells == std::vector{23, 120});

  Stencil scale(star<1, 1>, edge::clamp, Weights{0, 0, 2, 0});
  const Array<float, 1> line = array_of<float>({1}, 1);
  scale.functor().centre = 5;
  scale.run(line, 1, on_device());
  CHECK(line.get(0) == 5);
}

TEST_CASE("forcing that depends on the step is not replayed") {
  const Args2D<int> by_step(2, 80);
  const Stencil forced(star<2, 1>, edge::periodic, Scheduled{{by_step}});
  for (int step = 0; step < 80; ++step) by_step(step % 2, step) = step * step;
  const Array<int, 2> whole(50, 40);
  const Array<int, 2> in_parts(50, 40);
  forced.run(whole, 80, {.device = Device::sequential});
  for (int part = 0; part < 8; ++part) forced.run(in_parts, 10, on_device());
  CHECK(cells_of(in_parts) == cells_of(whole));
  CHECK(whole.get(5, 1) >= 79 * 79);
}

TEST_CASE("a lambda is a functor, and its Args reach the device") {
  const Args<int> offset(1);
  const Stencil shift(star<1, 0>, edge::clamp,
                      [offset] PSKEL_FN(Neighbours<int, 1> u) { return u(0) + offset(0); });
  const Array<int, 1> line(2);
  for (const int value : {1, 10}) {
    offset(0) = value;
    const Report report = shift.run(line, 2, on_device());
    const bool is_slowed = built_with_cuda() && device() != Device::cuda;
    CHECK(holds(report.note, "write the functor as a struct") == is_slowed);
  }
  CHECK(cells_of(line) == std::vector{22, 22});
}

TEST_CASE("a resident grid is not moved, and a run keeps one more grid") {
  const Stencil heat(star<2, 1>, edge::clamp, Diffuse{});
  Array<float, 2> plate(300, 200);
  const std::int64_t bytes = device() == Device::cuda ? plate.size() * 4 : 0;
  const std::int64_t blocks = detail::live_allocations();
  const Report first = heat.run(plate, 7, on_device());
  CHECK(first.device == device());
  CHECK(first.bytes_to_device == bytes);
  CHECK(first.cells_per_second == doctest::Approx(300.0 * 200 * 7 / first.seconds));

  CHECK(plate.get(1, 1) == 0);
  const CapturedLog log(LogLevel::debug);
  const Report second = heat.run(plate, 7, on_device());
  CHECK(second.bytes_to_device + second.bytes_to_host == 0);
  CHECK(holds(log.text(), "debug: plan for 300 x 200"));
  CHECK_FALSE(holds(log.text(), "copying"));
  CHECK_FALSE(holds(log.text(), "allocated 240000"));

  const int device_twin = device() == Device::cuda ? 1 : 0;
  CHECK(detail::live_allocations() == blocks + device_twin + 1);
  plate.shrink_to_fit();
  CHECK(detail::live_allocations() == blocks + device_twin);
}

TEST_CASE("denormals are flushed on the CPU when asked, and no floating-point mode leaks") {
  const Stencil heat(star<2, 1>, edge::clamp, Diffuse{});
  for (const bool flush : {false, true}) {
    RunOptions options = on_device();
    options.flush_denormals = flush;
    Array<float, 2> plate(500, 500);
    plate.fill(1e-40F);
    heat.run(plate, 3, options);
    const float expected = flush && device() != Device::cuda ? 0 : 1e-40F;
    CHECK(cells_of(plate) == std::vector<float>(plate.size(), expected));

    std::atomic<int> flushing_threads = 0;
#pragma omp parallel
    {
      const volatile float tiny = 1e-38F;
      if (tiny * 0.5F == 0) ++flushing_threads;
    }
    CHECK(flushing_threads == 0);
  }
}
