// The log. It is silent until the program, or the variable PSKEL_LOG, sets a level.
#pragma once

#include <functional>
#include <string_view>

namespace pskel {

/// Each level includes those before it.
enum class LogLevel { off, error, warning, info, debug };

std::string_view to_string(LogLevel level);

LogLevel log_level() noexcept;
void set_log_level(LogLevel level) noexcept;

/// Receives the messages, one at a time, on whichever thread logs them.
using LogSink = std::function<void(LogLevel level, std::string_view message)>;

/// Replaces the sink and returns the one before. An empty sink stands for standard error.
LogSink set_log_sink(LogSink sink);

/// Passes `message` to the sink if `level` is on. Safe in destructors, and after `main`.
void log(LogLevel level, std::string_view message) noexcept;

/// Names the time from its construction to its destruction in a profile (an NVTX range).
class ProfileRange {
 public:
  explicit ProfileRange(const char* name) noexcept;
  ~ProfileRange();
  ProfileRange(const ProfileRange&) = delete;
  ProfileRange& operator=(const ProfileRange&) = delete;
};

}  // namespace pskel
