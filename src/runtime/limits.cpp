#include "runtime/limits.hpp"

#include <sys/sysinfo.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <sstream>

#include "pskel/runtime/error.hpp"
#include "pskel/runtime/launch.hpp"

namespace pskel::detail {
namespace {

namespace fs = std::filesystem;

// More than any machine has, and two of them still add up.
constexpr std::int64_t unlimited = INT64_MAX / 2;

std::vector<std::string> lines_in(const fs::path& path) {
  std::ifstream file(path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> words_in(const std::string& line, char separator) {
  std::istringstream stream(line);
  std::vector<std::string> words;
  for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
  return words;
}

bool lists(const std::string& list, const std::string& name) {
  return std::ranges::count(words_in(list, ','), name) > 0;
}

// A file's first number, or a later one. Where there is no limit, it is "max" or -1, or absent.
std::int64_t limit_in(const fs::path& path, int place = 0) {
  std::ifstream file(path);
  std::int64_t number = -1;
  for (int count = 0; count <= place; ++count) file >> number;
  return file && number >= 0 ? std::min(number, unlimited) : unlimited;
}

// The folders of this process's cgroup and of its ancestors, as far up as they are mounted.
// Version 1 has a tree for each controller, and version 2 one tree for all, which has no name.
std::vector<fs::path> cgroup_folders(const fs::path& root, const std::string& controller) {
  fs::path own;
  for (const std::string& line : lines_in(root / "proc/self/cgroup")) {
    // As "4:cpu,cpuacct:/slurm/job_7", or "0::/slurm/job_7".
    const std::vector<std::string> fields = words_in(line, ':');
    if (fields.size() >= 3 && (fields[1] == controller || lists(fields[1], controller)))
      own = line.substr(fields[0].size() + fields[1].size() + 2);
  }
  for (const std::string& line : lines_in(root / "proc/self/mountinfo")) {
    // As "40 36 0:36 /docker/1f /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory", where the
    // cgroup /docker/1f is seen at /sys/fs/cgroup/memory.
    const std::vector<std::string> fields = words_in(line, ' ');
    if (fields.size() < 10) continue;
    const std::string& type = fields[fields.size() - 3];
    if (controller.empty() ? type != "cgroup2"
                           : type != "cgroup" || !lists(fields.back(), controller))
      continue;
    const fs::path below = own.lexically_relative(fields[3]);
    if (below.empty() || *below.begin() == "..") continue;
    std::vector<fs::path> folders{root / fs::path(fields[4]).relative_path()};
    for (const fs::path& name : below) {
      if (name != ".") folders.push_back(folders.back() / name);
    }
    return folders;
  }
  return {};
}

}  // namespace

std::size_t MemoryLimit::read_usage() const {
  std::size_t used = 0;
  for (const std::string& line : lines_in(usage_file)) {
    std::istringstream words(line);
    std::string name;
    std::size_t amount = 0;
    if (words >> name >> amount && std::ranges::count(usage_names, name) > 0)
      used += line.ends_with("kB") ? amount * 1024 : amount;
  }
  return used;
}

MachineLimits read_limits(const fs::path& root) {
  struct sysinfo system{};
  if (sysinfo(&system) != 0) throw DeviceError("cannot find out how much memory this machine has");
  const auto ram = static_cast<std::int64_t>(system.totalram * system.mem_unit);
  const auto swap = static_cast<std::int64_t>(system.totalswap * system.mem_unit);

  MachineLimits found;
  found.memory.push_back(
      {static_cast<std::size_t>(ram + swap), "", root / "proc/meminfo", {"AnonPages:", "Shmem:"}});
  const auto limit_memory = [&](const fs::path& folder, std::int64_t bytes,
                                const std::vector<std::string>& usage_names) {
    if (bytes >= ram + swap) return;
    found.memory.push_back(
        {static_cast<std::size_t>(bytes), folder, folder / "memory.stat", usage_names});
  };
  // A cgroup may run for `quota` microseconds in each `period`, on all cores together.
  const auto limit_cores = [&](std::int64_t quota, std::int64_t period) {
    if (quota == unlimited || period == 0) return;
    found.cores = static_cast<int>(std::clamp<std::int64_t>(div_up(quota, period), 1, found.cores));
  };

  std::int64_t allowed_ram = ram;
  std::int64_t allowed_swap = swap;
  for (const fs::path& folder : cgroup_folders(root, "")) {
    // One cgroup may limit the memory, and another the swap.
    allowed_ram = std::min(allowed_ram, limit_in(folder / "memory.max"));
    allowed_swap = std::min(allowed_swap, limit_in(folder / "memory.swap.max"));
    limit_memory(folder, allowed_ram + allowed_swap, {"anon", "shmem"});
    limit_cores(limit_in(folder / "cpu.max"), limit_in(folder / "cpu.max", 1));
  }
  for (const fs::path& folder : cgroup_folders(root, "memory")) {
    limit_memory(folder,
                 std::min(limit_in(folder / "memory.limit_in_bytes") + swap,
                          limit_in(folder / "memory.memsw.limit_in_bytes")),
                 {"total_rss", "total_shmem"});
  }
  for (const fs::path& folder : cgroup_folders(root, "cpu"))
    limit_cores(limit_in(folder / "cpu.cfs_quota_us"), limit_in(folder / "cpu.cfs_period_us"));

  std::ranges::sort(found.memory, {}, &MemoryLimit::bytes);
  return found;
}

// Never destroyed, because a global Array may ask after main.
MachineLimits& machine_limits() {
  static MachineLimits* const own = new MachineLimits(read_limits("/"));
  return *own;
}

}  // namespace pskel::detail
