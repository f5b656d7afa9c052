// A .npy file's way to the disk and back, beside a plain write and read of as many bytes.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <numeric>
#include <pskel/io/files.hpp>
#include <system_error>

#include "bench/measure.hpp"

namespace bench {
namespace {

using Word = std::uint32_t;
using Words = pskel::Array<Word, 2>;
using Path = std::filesystem::path;

void require(bool succeeded, const Path& path) {
  if (succeeded) return;
  throw pskel::IoError("cannot use '" + path.string() +
                       "': " + std::generic_category().message(errno));
}

// A file in the folder that TMPDIR names, removed at the end.
struct ScratchFile {
  explicit ScratchFile(const std::string& extension)
      : path(std::filesystem::temp_directory_path() /
             ("pskel-bench-" + std::to_string(getpid()) + extension)) {}
  ~ScratchFile() { unlink(path.c_str()); }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  Path path;
};

// Like `save`, it waits until the bytes are on the disk.
void write_plainly(const Path& path, const Words& words) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  require(file >= 0, path);
  for (std::span rest = std::as_bytes(words.span()); !rest.empty();) {
    const ssize_t done = write(file, rest.data(), rest.size());
    require(done > 0, path);
    rest = rest.subspan(done);
  }
  require(fsync(file) == 0 && close(file) == 0, path);
}

// Like `load`, it fills a new Array, from the system's cache of the file.
void read_plainly(const Path& path, int side) {
  Words words(side, side);
  const int file = open(path.c_str(), O_RDONLY);
  require(file >= 0, path);
  for (std::span rest = std::as_writable_bytes(words.span()); !rest.empty();) {
    const ssize_t done = read(file, rest.data(), rest.size());
    require(done > 0, path);
    rest = rest.subspan(done);
  }
  close(file);
}

Result measure_file(bool loads, const Settings& settings) {
  const int side = std::max(1, static_cast<int>(16384 * settings.scale));
  Words words(side, side);
  std::iota(words.begin(), words.end(), Word{0});
  const ScratchFile npy(".npy");
  const ScratchFile plain(".bytes");

  const std::size_t bytes = words.span().size_bytes();
  const auto amount = static_cast<double>(bytes);
  const std::vector<Job> writes{{amount, [&] { pskel::save(npy.path, words); }},
                                {amount, [&] { write_plainly(plain.path, words); }}};
  const std::vector<Job> reads{{amount, [&] { pskel::load<Word, 2>(npy.path); }},
                               {amount, [&] { read_plainly(plain.path, side); }}};
  for (const Job& job : writes) job.work();
  const std::vector<Rate> rates = measure_rates(loads ? reads : writes, settings.repeats);

  const Words loaded = pskel::load<Word, 2>(npy.path);
  const std::int64_t wrong =
      loaded.size() != words.size()
          ? words.size()
          : std::transform_reduce(loaded.begin(), loaded.end(), words.begin(), std::int64_t{0},
                                  std::plus(), std::not_equal_to());
  return {.size = std::to_string(bytes >> 20) + " MiB",
          .unit = "GB/s",
          .pskel = rates[0],
          .copy = rates[1],
          .wrong_cells = wrong};
}

}  // namespace

std::vector<Case> file_cases() {
  return {{"npy-load", [](const Settings& settings) { return measure_file(true, settings); }},
          {"npy-save", [](const Settings& settings) { return measure_file(false, settings); }}};
}

}  // namespace bench
