// Failing allocations, many threads, many runs, and a program of both kinds of file.
#include <malloc.h>

#include <thread>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

void add_one_with_host_compiler(const Array<int, 2>& grid);

namespace {

struct AddTableAndField {
  Args<int> table;

  PSKEL_FN int operator()(Neighbours<int, 2> u, Neighbours<int, 2> field) const {
    return u(1, 0) + field(0, 1) + table(0);
  }
};

// A Stencil that adds `amount` to an even grid at each step, on the deepest engine.
auto adding(int amount, int width, int height) {
  const Args<int> table(1);
  table(0) = amount - 1;
  Array<int, 2> field(width, height);
  field.fill(1);
  Stencil stencil(star<2, 1>, edge::clamp, AddTableAndField{table}, field);
  detail::Access::overrides(stencil).engine =
      device() == Device::cuda ? detail::EngineKind::strips : detail::EngineKind::rings;
  return stencil;
}

bool all_equal(const Array<int, 2>& grid, int value) {
  return cells_of(grid) == std::vector<int>(grid.size(), value);
}

}  // namespace

TEST_SUITE_BEGIN("endurance");

TEST_CASE("whichever allocation of a run fails, the grid is whole and the next run works") {
  const std::int64_t blocks = detail::live_allocations();
  for (const bool checked : {false, true}) {
    RunOptions options = on_device();
    options.checked = checked;
    int failures = 0;
    for (bool failed = true; failed; failures += failed ? 1 : 0) {
      Array<int, 2> grid(200, 90);
      grid.fill(5);
      const auto stencil = adding(3, 200, 90);
      detail::fail_allocation_after(failures);
      failed = false;
      try {
        stencil.run(grid, 21, options);
      } catch (const Error& error) {
        failed = true;
        CHECK(holds(error.what(), "allocat"));
        CHECK(all_equal(grid, 5));
        CHECK(grid.step() == 0);
        stencil.run(grid, 21, options);
      }
      detail::fail_allocation_after(-1);
      CHECK(all_equal(grid, 5 + 21 * 3));
    }
    // The spare grid at least; on a GPU also the grid, the field and the table.
    CHECK(failures >= (device() == Device::cuda ? 4 : 1));
  }
  CHECK(detail::live_allocations() == blocks);
}

TEST_CASE("eight threads run eight Stencils at once") {
  std::vector<int> right_results(8);
  std::vector<std::thread> threads;
  threads.reserve(right_results.size());
  for (int number = 0; number < 8; ++number) {
    threads.emplace_back([number, &right_results] {
      const Array<int, 2> grid(300 + number, 100);
      const auto stencil = adding(number, 300 + number, 100);
      for (int run = 1; run <= 10; ++run) {
        stencil.run(grid, 21, on_device());
        right_results[number] += all_equal(grid, run * 21 * number) ? 1 : 0;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(right_results == std::vector<int>(8, 10));
}

TEST_CASE("10,000 cycles of create, run and destroy leave memory flat") {
  const auto cycles = [](int count) {
    for (int cycle = 0; cycle < count; ++cycle) {
      const Array<int, 2> grid(44, 36);
      adding(2, 44, 36).run(grid, 5, on_device());
      if (grid.get(43, 35) != 10) FAIL("cycle ", cycle, " went wrong");
    }
  };
  const auto heap_bytes = [] { return static_cast<std::int64_t>(mallinfo2().uordblks); };
  const auto free_on_gpu = [] {
    return device() == Device::cuda ? static_cast<std::int64_t>(free_device_memory()) : 0;
  };
  cycles(100);  // Thread pools and CUDA's caches fill once.
  const std::int64_t blocks = detail::live_allocations();
  const std::int64_t heap = heap_bytes();
  const std::int64_t gpu = free_on_gpu();
  cycles(10000);
  CHECK(detail::live_allocations() == blocks);
  CHECK(heap_bytes() - heap < 100000);  // Less than the smallest block for each cycle.
  CHECK(gpu - free_on_gpu() < 2 << 20);
}

TEST_CASE("an Array passes between Stencils that different compilers built") {
  const Array<int, 2> grid(30, 20);
  const Stencil count(star<2, 1>, edge::clamp, AddOne{});
  CHECK(count.run(grid, 2, on_device()).device == device());
  add_one_with_host_compiler(grid);
  count.run(grid, 4, on_device());
  CHECK(all_equal(grid, 7));
}
