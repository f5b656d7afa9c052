// How much memory and how many cores this process may use. A container or a batch job gets fewer
// than the machine has, through a cgroup: a folder of the kernel's with a file for each limit.
#pragma once

#include <climits>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace pskel::detail {

// A limit on the memory of a group of processes: all of the machine's, or a cgroup's.
struct MemoryLimit {
  std::size_t bytes;  // With the swap that the group may use.
  std::string owner;  // For messages: the cgroup's folder, or nothing for the machine.
  std::filesystem::path usage_file;
  std::vector<std::string> usage_names;  // That file's lines for what the kernel cannot drop.

  std::size_t read_usage() const;
};

struct MachineLimits {
  std::vector<MemoryLimit> memory;  // The least comes first.
  int cores = INT_MAX;              // The quota of CPU time, rounded up.
};

// Reads /proc and /sys below `root`. The limits of a cgroup's ancestors hold too.
MachineLimits read_limits(const std::filesystem::path& root);

// This process's, which are read once. Tests put others in their place.
MachineLimits& machine_limits();

}  // namespace pskel::detail
