// The kernel's files about a container or a batch job, in a scratch folder.
#pragma once

#include "runtime/limits.hpp"
#include "support/harness.hpp"

namespace test {

inline constexpr std::size_t mebibyte = 1 << 20;

// After `adopt`, and for as long as it lives, the library takes these limits for its own.
class MockMachine {
 public:
  MockMachine() = default;
  ~MockMachine() { pskel::detail::machine_limits() = real_; }
  MockMachine(const MockMachine&) = delete;
  MockMachine& operator=(const MockMachine&) = delete;

  void write(const std::filesystem::path& path, const std::string& text) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    write_file(root_ / path, text + "\n");
  }

  // Puts the process in the cgroup /job/step of version 2.
  void join_job() const {
    write("proc/self/cgroup", "0::/job/step");
    write("proc/self/mountinfo",
          "22 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n"
          "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate");
  }

  void limit_job(std::size_t bytes) const {
    join_job();
    write("sys/fs/cgroup/job/memory.max", std::to_string(bytes));
    write("sys/fs/cgroup/job/memory.swap.max", "0");
    adopt();
  }

  void adopt() const { pskel::detail::machine_limits() = pskel::detail::read_limits(root_); }

 private:
  ScratchFolder folder_;
  std::filesystem::path root_ = std::filesystem::current_path();
  pskel::detail::MachineLimits real_ = pskel::detail::machine_limits();
};

}  // namespace test
