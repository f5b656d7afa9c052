// Forcing, observers and probes: what goes into a run, and comes out of it, on the way.
#include <stdexcept>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

// Shifts the cells along x, and adds a source that depends on the step, a table and a field.
struct Forced {
  Args<int> table = Args<int>(1);
  int constant = 0;

  PSKEL_FN int operator()(Neighbours<int, 2> u, Neighbours<int, 2> field) const {
    const int source = u.x() == 3 ? static_cast<int>(u.step() * u.step() % 17) : 0;
    return u(-1, 0) + source + table(0) + constant + field(0, 0);
  }
};

auto forced(const Array<int, 2>& field) {
  return Stencil(star<2, 1>, edge::periodic, Forced{}, field);
}

RunOptions watched(std::int64_t every, std::function<bool(std::int64_t)> observer) {
  return {.device = device(), .every = every, .observer = std::move(observer)};
}

std::vector<int> after(int steps) {
  const Array<int, 2> grid(90, 40);
  forced(grid.clone()).run(grid, steps, {.device = Device::sequential});
  return cells_of(grid);
}

}  // namespace

TEST_SUITE_BEGIN("watching");

TEST_CASE("8 runs of 10 steps replay the forcing, and the traces, of one run of 80") {
  const Array<int, 2> whole(90, 40);
  const Array<int, 2> pieces(90, 40);
  const auto stencil = forced(whole.clone());
  Probes<int, 2> at_once({{5, 39}, {3, 0}});
  Probes<int, 2> bit_by_bit = at_once;
  stencil.run(whole, 80, at_once, on_device());
  for (int run = 0; run < 8; ++run) stencil.run(pieces, 10, bit_by_bit, on_device());

  CHECK(cells_of(pieces) == cells_of(whole));
  CHECK(cells_of(whole) == after(80));
  CHECK(bit_by_bit.trace(0) == at_once.trace(0));
  REQUIRE(at_once.trace(1).size() == 80);
  for (int step = 0; step < 80; ++step) CHECK(at_once.trace(1)[step] == step * step % 17);
  at_once.clear();
  CHECK((at_once.size() == 2 && at_once.trace(1).empty()));
}

TEST_CASE("an observer sees the current grid after every so many steps of the run") {
  const Array<int, 2> grid(90, 40);
  const auto stencil = forced(grid.clone());
  stencil.run(grid, 2, on_device());
  Probes<int, 2> probes({{4, 4}});
  std::vector<std::int64_t> seen;
  const Report report = stencil.run(grid, 23, probes, watched(7, [&](std::int64_t step) {
                                      seen.push_back(step);
                                      CHECK(cells_of(grid) == after(static_cast<int>(step)));
                                      CHECK(std::ssize(probes.trace(0)) == step - 2);
                                      return true;
                                    }));
  CHECK(seen == std::vector<std::int64_t>{9, 16, 23});
  CHECK(report.steps == 23);
  CHECK(cells_of(grid) == after(25));
}

TEST_CASE("what an observer writes is seen from the next step") {
  Array<int, 2> grid(1, 1);
  Array<int, 2> field(1, 1);
  auto stencil = forced(field);
  stencil.run(grid, 15, watched(3, [&](std::int64_t step) {
                if (step == 3) stencil.functor().table(0) = 1;
                if (step == 6) field(0, 0) = 100;
                if (step == 9) stencil.functor().constant = 10'000;
                if (step == 12) grid(0, 0) += 1'000'000;
                return true;
              }));
  CHECK(grid(0, 0) == 12 + 9 * 100 + 6 * 10'000 + 1'000'000);
}

TEST_CASE("an observer that stops or throws leaves the grid whole, at the step that it saw") {
  for (const int every : {1, 5, 16}) {
    std::vector<int> own(std::size_t{90} * 40);
    const auto wrapped = Array<int, 2>::wrap(own, 90, 40);
    const auto stencil = forced(wrapped.clone());
    const Report report = stencil.run(
        wrapped, 1000, watched(every, [&](std::int64_t step) { return step < 3L * every; }));
    CHECK((report.steps == 3L * every && wrapped.step() == 3L * every));
    CHECK(own == after(3 * every));

    const Array<int, 2> grid(90, 40);
    const auto failing = [](std::int64_t) -> bool { throw std::logic_error("seen enough"); };
    CHECK_REFUSED(std::logic_error, "seen enough",
                  stencil.run(grid, 1000, watched(every, failing)));
    CHECK(grid.step() == every);
    CHECK(cells_of(grid) == after(every));
  }
}

TEST_CASE("an observer that asks for no cells keeps them on the GPU") {
  const Array<int, 2> grid(90, 40);
  const Report report =
      forced(grid.clone()).run(grid, 20, watched(2, [](std::int64_t) { return true; }));
  CHECK(report.bytes_to_host == 0);
  CHECK(report.bytes_to_device == (device() == Device::cuda ? 2 * 90 * 40 * 4 + 10 * 4 : 0));
}

TEST_CASE("traces longer than the room for one delivery are whole") {
  const Array<int, 2> grid(400, 300);
  std::vector<Position<2>> everywhere;
  everywhere.reserve(grid.size());
  for (int n = 0; n < grid.size(); ++n) everywhere.emplace_back(n / 300, n % 300);
  Probes<int, 2> probes(everywhere);
  forced(grid.clone()).run(grid, 150, probes, {.device = device(), .fused_steps = 4});
  const std::vector<int>& trace = probes.trace(3 * 300 + 7);
  REQUIRE(trace.size() == 150);
  for (int step = 0; step < 150; ++step) CHECK(trace[step] == step * step % 17);
}

TEST_CASE("bad probes and observers are refused") {
  const Array<int, 2> grid(9, 4);
  const auto stencil = forced(grid.clone());
  for (const Position<2> outside : {Position<2>{9, 0}, {0, 4}, {-1, 0}}) {
    Probes<int, 2> probes({{0, 0}, outside});
    CHECK_REFUSED(ShapeError, "probe 1 at (", stencil.run(grid, 1, probes, on_device()));
    CHECK_REFUSED(ShapeError, "no probe 2 among 2", probes.trace(2));
    CHECK(probes.trace(0).empty());
  }
  Probes<int, 2> probes({{0, 0}});
  CHECK_REFUSED(MemoryError, "no room to record",
                stencil.run(grid, INT64_MAX, probes, on_device()));
  const auto go_on = [](std::int64_t) { return true; };
  CHECK_REFUSED(Error, "needs the option every", stencil.run(grid, 1, watched(0, go_on)));
  CHECK_REFUSED(Error, "every cannot be negative", stencil.run(grid, 1, watched(-1, go_on)));
  CHECK(grid.step() == 0);
}
