// Grids that overflow an int, or a launch's second and third dimensions.
#include <algorithm>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

template <int Rank>
void check_counts(const Array<std::uint8_t, Rank>& grid) {
  const Stencil count(box<Rank, 1>, edge::clamp, AddOne{});
  count.run(grid, 1, on_device());
  CHECK(std::ranges::count(grid, 1) == grid.size());
  count.run(grid, 4, on_device());
  CHECK(std::ranges::count(grid, 5) == grid.size());
}

}  // namespace

TEST_SUITE_BEGIN("large");

TEST_CASE("long, thin grids") {
  constexpr int length = 4194304;
  check_counts(Array<std::uint8_t, 2>(2, length));
  check_counts(Array<std::uint8_t, 2>(length, 2));
  check_counts(Array<std::uint8_t, 3>(length, 2, 2));
  check_counts(Array<std::uint8_t, 3>(2, length, 2));
  check_counts(Array<std::uint8_t, 3>(2, 2, length));
}

TEST_CASE("more than 2^31 cells") {
  constexpr int side = 46341;
  constexpr std::size_t needed = std::size_t{6} << 30;
  if ((device() == Device::cuda ? free_device_memory() : cpu_info().memory_bytes) < needed) {
    return skip("a grid past 2^31 cells needs 6 GiB");
  }
  Array<std::uint8_t, 2> grid(side, side);
  grid(side - 1, side - 1) = 1;
  const auto cells_set = [&] {
    return grid.size() - std::count(grid.begin(), grid.end(), std::uint8_t{0});
  };
  const Stencil sum(box<2, 1>, edge::constant(0), BoxSum<1>{});
  sum.run(grid, 1, on_device());
  CHECK(cells_set() == 4);
  for (const int back : {0, 1, 2, 3})
    CHECK(grid.get(side - 1 - back % 2, side - 1 - back / 2) == 1);

  // The fused engines too. Along one axis, five steps give 21, 30, 25, 14, 5, 1 from the face.
  if (device() == Device::sequential) return;
  CHECK(sum.run(grid, 4, on_device()).fused_steps > 1);
  CHECK(cells_set() == 36);
  CHECK(grid.get(side - 1, side - 5) == 21 * 5);
}
