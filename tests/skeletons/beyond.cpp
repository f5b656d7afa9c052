// What the differential suites do not show of slabs and of hybrid runs.
#include <limits>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

struct Widen {
  PSKEL_FN double operator()(Neighbours<std::uint8_t, 2> u) const {
    return u(0, -1) + u(0, 1) / 4.0;
  }
};

struct AddView {
  View<int, 1> amounts;

  PSKEL_FN int operator()(Neighbours<int, 2> u) const { return u(0, 0) + amounts(u.y() % 2); }
};

auto counting() { return Stencil(star<2, 1>, edge::clamp, AddOne{}); }

}  // namespace

TEST_SUITE_BEGIN("beyond");

TEST_CASE("a cap too small for one slab names the least that works") {
  const Array<int, 2> grid(10, 50);
  for (const Device asked : {Device::cuda, Device::automatic}) {
    CHECK_REFUSED(DeviceError, "at least 240 bytes on the GPU, but device_memory allows 239",
                  counting().run(grid, 3, {.device = asked, .device_memory = 239}));
  }
  const Report report = counting().run(grid, 3, {.device = Device::cuda, .device_memory = 240});
  CHECK(holds(to_string(report), "slabs of 10 x 1, for 1 steps at a time"));
  CHECK(cells_of(grid) == std::vector<int>(500, 3));
  CHECK(counting().run(grid, 3, {.device = Device::cuda, .device_memory = 4000}).engine != "slabs");
}

TEST_CASE("slabs keep under their cap, and take many steps a visit") {
  const Array<int, 2> grid(1000, 3000);
  constexpr std::size_t cap = 4'000'000;
  const CapturedLog log(LogLevel::debug);
  const Report report = counting().run(grid, 120, {.device = Device::cuda, .device_memory = cap});
  CHECK(report.bytes_to_host <= 4 * grid.size() * 4);
  CHECK(count_of(log.text(), "allocated 2000192 bytes of device") == 2);
  CHECK(cells_of(grid) == std::vector<int>(grid.size(), 120));
}

TEST_CASE("slabs serve a grid that is larger than what is free") {
  if (is_brief()) return;
  const Array<int, 2> grid(8000, 8000);
  counting().run(Array<int, 2>(99, 99), 9, {.device = Device::cuda});  // CUDA takes its own first.
  const DeviceBuffer<char> ballast(free_device_memory() - (400 << 20));
  CHECK(counting().run(grid, 9, {.device = Device::cuda}).engine == "slabs");
  CHECK((grid(0, 0) == 9 && grid(7999, 7999) == 9));
}

TEST_CASE("another cell type and a view go through slabs, and through both devices") {
  Array<std::uint8_t, 2> bytes(7, 90);
  for (int n = 0; n < bytes.size(); ++n) bytes.data()[n] = static_cast<std::uint8_t>(n);
  const Stencil widen(star<2, 1>, edge::periodic, Widen{});
  const Array<double, 2> expected(7, 90);
  widen.apply(bytes, expected, {.device = Device::sequential});

  for (const RunOptions& options :
       {RunOptions{.device = Device::cuda, .device_memory = 2000},
        {.device = Device::hybrid, .gpu_share = 0.4},
        {.device = Device::hybrid, .device_memory = 2000, .gpu_share = 0.8}}) {
    const Array<double, 2> actual(7, 90);
    widen.apply(bytes, actual, options);
    CHECK(cells_of(actual) == cells_of(expected));

    const Array<int, 2> grid(7, 90);
    Stencil(star<2, 0>, edge::clamp, AddView{array_of<int>({1, 10}, 2).view()})
        .apply(grid, grid, options);
    CHECK(sum(grid, {.device = Device::openmp}) == 7 * 45 * 11);
  }
}

TEST_CASE("a hybrid Report shows the split, and the grid stays where it was") {
  const Array<int, 2> grid(64, 1000);
  counting().run(grid, 1, {.device = Device::cuda});
  const Report report = counting().run(grid, 4, {.device = Device::hybrid, .gpu_share = 0.75});
  CHECK((report.device == Device::hybrid && report.gpu_share == 0.75));
  CHECK(holds(to_string(report), "hybrid with 75% on the GPU"));
  CHECK(counting().run(grid, 1, {.device = Device::cuda}).bytes_to_device == 0);

  const double measured = counting().run(grid, 4, {.device = Device::hybrid}).gpu_share;
  CHECK((measured >= 0 && measured <= 1));
  CHECK(cells_of(grid) == std::vector<int>(grid.size(), 10));
  for (const double share : {-0.1, 1.1, std::numeric_limits<double>::quiet_NaN()}) {
    CHECK_REFUSED(Error, "gpu_share must be from 0 to 1",
                  counting().run(grid, 1, {.device = Device::hybrid, .gpu_share = share}));
  }
}

TEST_CASE("a reduction that does not fit takes the CPU, unless the GPU was named") {
  const auto cells = array_of<int>({1, 2, 3}, 3);
  const Variable choice("PSKEL_DEVICE", "");
  CHECK(sum(cells, {.device_memory = 11}) == 6);
  CHECK_REFUSED(DeviceError, "at least 12 bytes",
                sum(cells, {.device = Device::cuda, .device_memory = 11}));
}
