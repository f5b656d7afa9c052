// Stencils that the host compiler builds, in a program whose other Stencils nvcc builds.
#include <atomic>
#include <stdexcept>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

int code_of(int x, int y, std::int64_t step) {
  return x + 1000 * y + 1000000 * static_cast<int>(step);
}

// Each cell holds its position and step, so that the functor can tell what it must be shown.
struct Audit {
  std::atomic<int>* surprises;

  int operator()(Neighbours<int, 2> u) const {
    const bool is_inside = u.x() >= 0 && u.x() < u.width() && u.y() >= 0 && u.y() < u.height();
    const int left = (u.x() + u.width() - 1) % u.width();
    const int below = std::min(u.y() + 1, u.height() - 1);
    if (!is_inside || u(-1, 0) != code_of(left, u.y(), u.step()) ||
        u(0, 1) != code_of(u.x(), below, u.step())) {
      ++*surprises;
    }
    return code_of(u.x(), u.y(), u.step() + 1);
  }
};

struct ThrowLate {
  int operator()(Neighbours<int, 2> u) const {
    if (u.x() == 150 && u.y() == 100 && u.step() == 5) throw std::domain_error("too hot");
    return u(0, 0);
  }
};

}  // namespace

TEST_SUITE_BEGIN("host functors");

TEST_CASE("on the CPU a functor sees only what the sequential engine would show it") {
  Array<int, 2> grid(301, 203);
  for (int y = 0; y < grid.height(); ++y) {
    for (int x = 0; x < grid.width(); ++x) grid(x, y) = code_of(x, y, 0);
  }
  std::atomic<int> surprises = 0;
  Stencil audit(star<2, 1>, Boundary<int, 2>(edge::clamp).set(Axis::x, edge::periodic),
                Audit{&surprises});
  detail::Access::overrides(audit) = {detail::EngineKind::rings, {70, 50, 1}};
  audit.run(grid, 21, on_device());
  CHECK(surprises == 0);
  CHECK(grid(300, 202) == code_of(300, 202, 21));
}

TEST_CASE("what a functor throws reaches the caller") {
  Stencil failing(star<2, 1>, edge::clamp, ThrowLate{});
  for (const detail::EngineKind engine : {detail::EngineKind::rows, detail::EngineKind::rings}) {
    detail::Access::overrides(failing).engine = engine;
    CHECK_REFUSED(std::domain_error, "too hot",
                  failing.run(Array<int, 2>(300, 200), 9, on_device()));
  }
}

TEST_CASE("a functor may not use the Array being written, however it holds it") {
  Array<int, 1> line(100);
  const auto run = [&](const auto& functor) {
    Stencil(star<1, 1>, edge::clamp, functor).run(line, 3, on_device());
  };
  using Cells = Neighbours<int, 1>;
  CHECK_REFUSED(Error, "an Array shares storage", run([line](Cells) { return line(0) + 1; }));
  CHECK_REFUSED(Error, "while a run writes it", run([&](Cells) { return line(0) + 1; }));
  CHECK_REFUSED(Error, "while a run writes it",
                generate(line, [&](int x) { return line(99 - x) + 1; }, on_device()));
  CHECK(cells_of(line) == std::vector<int>(100, 0));

  const Args<int> table(100);
  line = Array<int, 1>::wrap(table.hostArray, 100);
  CHECK_REFUSED(Error, "an Args shares storage", run([table](Cells) { return table(0); }));
}

TEST_CASE("tables that a lambda holds by reference are checked") {
  const Args<int> table(100);
  const View<int, 1> ones = array_of(std::vector<int>(200, 1), 200).view();
  const Array<int, 1> line(200);
  const Stencil by_step(star<1, 1>, edge::clamp,
                        [&](Neighbours<int, 1> u) { return u(0) + 1 + table(u.step()); });
  CHECK_REFUSED(ShapeError, "container of 100", by_step.run(line, 600, on_device()));
  CHECK(cells_of(line) == std::vector<int>(200, 0));

  Stencil(star<1, 1>, edge::clamp, [table, &ones](Neighbours<int, 1> u) {
    return u(0) + table(0) + ones(u.x());
  }).run(line, 5, on_device());
  CHECK(cells_of(line) == std::vector<int>(200, 5));
}

TEST_CASE("a functor that nvcc also compiled elsewhere stays on the CPU here, and says why") {
  const Stencil heat(star<2, 1>, edge::clamp, Diffuse{});
  const Array<float, 2> plate(20, 20);
  const Variable choice("PSKEL_DEVICE", "");
  const std::string reason = gpus().empty() ? why_no_gpu() : "not compiled as CUDA";
  const Report report = heat.run(plate, 3);
  CHECK(report.device == Device::openmp);
  CHECK(holds(report.note, reason));
  CHECK_REFUSED(DeviceError, reason.c_str(), heat.run(plate, 3, {.device = Device::cuda}));
}

// The rows are wide enough for vectors, and the planes many enough for the ring to wrap.
TEST_CASE("WeightedSum reads across the seam of a ring of planes") {
  Mask<float, 3> mask;
  mask.add({0, 0, -2}, 1).add({1, -1, 0}, -1).add({-2, 1, 1}, 1).add({0, 2, 2}, 1);
  Array<float, 3> expected(70, 9, 40);
  for (int n = 0; float& cell : expected) cell = static_cast<float>(n++ * 7 % 31);
  const Array<float, 3> fused = expected.clone();

  Stencil sum(mask, edge::reflect, WeightedSum{});
  sum.run(expected, 6, {.device = Device::sequential});
  detail::Access::overrides(sum).engine = detail::EngineKind::rings;
  CHECK(sum.run(fused, 6, {.device = Device::openmp, .fused_steps = 3}).fused_steps == 3);
  CHECK(cells_of(fused) == cells_of(expected));  // These are small whole numbers, so none rounds.
}

// For the mixed program in endurance.cpp.
void add_one_with_host_compiler(const Array<int, 2>& grid) {
  Stencil(star<2, 1>, edge::clamp, AddOne{}).run(grid, 1, {.device = Device::openmp});
}
