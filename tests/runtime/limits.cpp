// The limits of a container or a batch job on memory and cores.
#include <omp.h>

#include <cstdlib>

#include "runtime/memory_budget.hpp"
#include "runtime/mock_machine.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("limits");

TEST_CASE("the least limit of a cgroup of version 2 and its ancestors holds") {
  const MockMachine machine;
  machine.write("sys/fs/cgroup/job/cpu.max", "250000 100000");
  machine.write("sys/fs/cgroup/job/step/cpu.max", "max 100000");
  machine.write("sys/fs/cgroup/job/step/memory.max", "max");
  machine.write("sys/fs/cgroup/other/cpu.max", "100000 100000");
  machine.limit_job(100 * mebibyte);
  CHECK(detail::machine_limits().cores == 3);
  CHECK(cpu_info().memory_bytes == 100 * mebibyte);
  CHECK_REFUSED(MemoryError, "this machine has 104857600 for the cgroup",
                return Array<char, 1>(101 * mebibyte));

  machine.write("sys/fs/cgroup/job/step/memory.max", "50000000");
  machine.write("sys/fs/cgroup/job/step/cpu.max", "1000 100000");
  machine.adopt();
  CHECK(detail::machine_limits().cores == 1);
  CHECK(cpu_info().memory_bytes == 50'000'000);
}

TEST_CASE("so does that of version 1, where a container sees only its own part of the tree") {
  const MockMachine machine;
  machine.write("proc/self/cgroup",
                "5:cpuset:/\n4:memory:/docker/1f/task\n3:cpu,cpuacct:/docker/1f\n0::/");
  machine.write(
      "proc/self/mountinfo",
      "37 36 0:33 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
      "38 36 0:34 /docker/1f /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
      "40 36 0:36 /docker/1f /sys/fs/cgroup/memory ro master:9 - cgroup cgroup rw,memory");
  machine.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "70000000");
  machine.write("sys/fs/cgroup/memory/memory.memsw.limit_in_bytes", "70000000");
  machine.write("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_cache 9\ntotal_rss 40000000");
  machine.write("sys/fs/cgroup/memory/task/memory.limit_in_bytes", "9223372036854771712");
  machine.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  machine.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "400000");
  machine.adopt();
  CHECK(detail::machine_limits().cores == 4);
  CHECK(cpu_info().memory_bytes == 70'000'000);
  CHECK_REFUSED(MemoryError, "40000000 are taken", return Array<char, 1>(31'000'000));

  machine.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
  machine.adopt();
  CHECK(detail::machine_limits().cores == INT_MAX);
}

TEST_CASE("a quota of CPU time caps the default count of threads, but not one that is asked for") {
  const MockMachine machine;
  machine.join_job();
  machine.write("sys/fs/cgroup/job/cpu.max", "200000 100000");
  machine.adopt();
  const int threads_before = omp_get_max_threads();
  omp_set_num_threads(128);
  const Variable unset("OMP_NUM_THREADS", "");
  CHECK(cpu_info().threads == 2);
  const Variable set("OMP_NUM_THREADS", "128");
  CHECK(cpu_info().threads == 128);
  omp_set_num_threads(threads_before);
}

TEST_CASE("of two grids of 80% of the memory, the second is refused until the first is gone") {
  const int most = static_cast<int>(cpu_info().memory_bytes / mebibyte);
  const MockMachine machine;
  machine.adopt();
  SUBCASE("in a job") {
    machine.limit_job(100 * mebibyte);
    std::optional<Array<char, 2>> first(std::in_place, mebibyte, 80);
    CHECK_REFUSED(MemoryError, "83886080 are taken", return Array<char, 2>(mebibyte, 80));
    first.reset();
    CHECK_NOTHROW(Array<char, 2>(mebibyte, 80));
  }
  SUBCASE("on the whole machine") {
    const Array<char, 2> first(mebibyte, most / 5 * 4);
    CHECK_REFUSED(MemoryError, "this machine has", return Array<char, 2>(mebibyte, most / 5 * 4));
  }
}

TEST_CASE("written cells count once, other memory counts too, and cached files do not") {
  const MockMachine machine;
  machine.limit_job(100 * mebibyte);
  Array<char, 2> first(mebibyte, 40);
  CHECK(detail::untouched_bytes() == 40 * mebibyte);
  first.fill(1);
  CHECK(detail::untouched_bytes() == 0);
  machine.write("sys/fs/cgroup/job/memory.stat", "anon 50000000\nfile 50000000\nshmem 10000000");
  CHECK_NOTHROW(Array<char, 1>(44'000'000));
  CHECK_REFUSED(MemoryError, "60000000 are taken", return Array<char, 1>(45'000'000));
}

TEST_CASE("small grids are not checked one by one, but they add up") {
  const MockMachine machine;
  machine.limit_job(100 * mebibyte);
  CHECK_NOTHROW(Array<char, 2>(mebibyte, 50));

  // From here on, any check would fail.
  machine.write("sys/fs/cgroup/job/memory.stat", "anon 104857600");
  const auto make_and_drop = [] {
    for (int count = 0; count < 5000; ++count) const Array<float, 2> grid(64, 64);
  };
  CHECK_NOTHROW(make_and_drop());
  std::vector<Array<float, 2>> kept;
  CHECK_REFUSED(MemoryError, "are taken", while (kept.size() < 5000) kept.emplace_back(64, 64));
}
