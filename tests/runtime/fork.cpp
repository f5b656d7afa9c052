// A child of fork(), after its parent has used threads or the GPU.
#include <sys/wait.h>
#include <unistd.h>

#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

// A child that hangs is ended by the alarm.
bool holds_in_child(const std::function<bool()>& claim) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    try {
      _exit(claim() ? 0 : 1);
    } catch (...) {
      _exit(2);
    }
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

bool runs_on_threads() {
  const RunOptions options{.threads = 3};
  const Array<int, 2> grid(1024, 1024);
  generate(grid, [](int /*x*/, int /*y*/) { return 1; }, options);
  const Stencil add(star<2, 1>, edge::clamp, [](Neighbours<int, 2> u) { return u(1, 0) + 1; });
  return add.run(grid, 2, options).threads > 1 && sum(grid, options) == 3 * grid.size();
}

}  // namespace

TEST_SUITE_BEGIN("fork");

TEST_CASE("a child and its own child run on threads, and so does the parent afterwards") {
  REQUIRE(runs_on_threads());
  CHECK(holds_in_child([] { return runs_on_threads() && holds_in_child(runs_on_threads); }));
  CHECK(runs_on_threads());
}

TEST_CASE("a child is told why it has no GPU") {
  if (device() != Device::cuda) return;
  const DeviceBuffer<int> before(1);
  CHECK(holds_in_child([] {
    try {
      const DeviceBuffer<int> after(1);
      return false;
    } catch (const DeviceError& error) {
      return holds(error.what(), "forked") && gpus().empty();
    }
  }));
  CHECK_NOTHROW(DeviceBuffer<int>(1));
}
