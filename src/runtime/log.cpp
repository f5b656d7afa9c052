#include "pskel/runtime/log.hpp"

#include <array>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <utility>

#include "runtime/cuda_api.hpp"
#include "runtime/text.hpp"

namespace pskel {
namespace {

constexpr std::array level_names{"off", "error", "warning", "info", "debug"};

void print(LogLevel level, std::string_view message) {
  std::fprintf(stderr, "pskel %s: %.*s\n", level_names.at(static_cast<int>(level)),
               static_cast<int>(message.size()), message.data());
}

LogLevel level_from_environment() {
  const std::string_view name = detail::environment("PSKEL_LOG");
  if (name.empty()) return LogLevel::off;
  for (std::size_t level = 0; level < level_names.size(); ++level) {
    if (name == level_names[level]) return static_cast<LogLevel>(level);
  }
  print(LogLevel::warning, "PSKEL_LOG must be off, error, warning, info or debug; using warning");
  return LogLevel::warning;
}

struct Log {
  std::atomic<LogLevel> level = level_from_environment();
  std::recursive_mutex mutex;  // A sink may call the library, which may log.
  LogSink sink;
};

// Never destroyed, because the destructors of globals log too.
Log& the_log() {
  static union Immortal {
    Log log;
    Immortal() : log() {}
    ~Immortal() {}
  } immortal;
  return immortal.log;
}

}  // namespace

std::string_view to_string(LogLevel level) { return level_names.at(static_cast<int>(level)); }

LogLevel log_level() noexcept { return the_log().level; }
void set_log_level(LogLevel level) noexcept { the_log().level = level; }

LogSink set_log_sink(LogSink sink) {
  const std::scoped_lock lock(the_log().mutex);
  return std::exchange(the_log().sink, std::move(sink));
}

void log(LogLevel level, std::string_view message) noexcept {
  if (level == LogLevel::off || level > log_level()) return;
  const std::scoped_lock lock(the_log().mutex);
  if (!the_log().sink) return print(level, message);
  try {
    the_log().sink(level, message);
  } catch (...) {
    print(LogLevel::error, "the log's sink threw on the next message");
    print(level, message);
  }
}

ProfileRange::ProfileRange(const char* name) noexcept { detail::cuda_api::push_range(name); }
ProfileRange::~ProfileRange() { detail::cuda_api::pop_range(); }

}  // namespace pskel
