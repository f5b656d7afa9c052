// What every test may ask for: the device under test, scratch files, the log, other programs.
#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <optional>
#include <pskel/pskel.hpp>
#include <string>
#include <string_view>
#include <vector>

// Checks that a statement throws `Type`, with a message that holds `words`.
#define CHECK_REFUSED(Type, words, ...) \
  CHECK_THROWS_WITH_AS(([&] { __VA_ARGS__; }()), doctest::Contains(words), Type)

namespace test {

// The device that --device names, alone or as a run's options.
pskel::Device device();
pskel::RunOptions on_device();

// How --way has the differential suites lay their grids out, and on how many ranks.
enum class Way { whole, slabs, hybrid, ranks };
Way way();
int ranks();

// With --brief, random tests take few trials, since compute-sanitizer is slow.
bool is_brief();

// Reports the suite as skipped, unless it also fails. The caller then returns.
void skip(std::string_view reason);

// A folder of outside data; or nothing, and a skip, where PSKEL_TEST_DATA is not set.
std::optional<std::filesystem::path> data_folder(std::string_view name);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

// A new folder, which is the current one until it is removed.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  long entries() const;

 private:
  std::filesystem::path path_;
  std::filesystem::path before_;
};

// Gathers the log, a message to a line.
class CapturedLog {
 public:
  explicit CapturedLog(pskel::LogLevel level);
  ~CapturedLog();
  CapturedLog(const CapturedLog&) = delete;
  CapturedLog& operator=(const CapturedLog&) = delete;

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  pskel::LogLevel level_before_;
  pskel::LogSink sink_before_;
};

// Sets an environment variable for as long as it lives.
class Variable {
 public:
  Variable(const char* name, const char* value);
  ~Variable();
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;

 private:
  const char* name_;
  std::optional<std::string> before_;
};

struct Outcome {
  int status;  // -1 if a signal ended it.
  std::string out;
  std::string err;
};

Outcome run_command(const std::string& command);

inline bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline int count_of(std::string_view text, std::string_view part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

template <class T, class... Extents>
pskel::Array<T, sizeof...(Extents)> array_of(std::vector<T> cells, Extents... extents) {
  return pskel::Array<T, sizeof...(Extents)>::wrap(cells, extents...).clone();
}

template <class T, int Rank>
std::vector<T> cells_of(const pskel::Array<T, Rank>& array) {
  return {array.begin(), array.end()};
}

}  // namespace test

template <class T>
struct doctest::StringMaker<std::vector<T>> {
  static String convert(const std::vector<T>& values) {
    String text = "[";
    for (std::size_t index = 0; index < values.size() && index < 40; ++index) {
      text += (index > 0 ? String(", ") : String()) + toString(values[index]);
    }
    return text + "]";
  }
};
