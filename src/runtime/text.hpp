// Builds the text of messages.
#pragma once

#include <cstdlib>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>

#include "pskel/runtime/log.hpp"

namespace pskel::detail {

// Prints the parts one after another, the same in every locale.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.exceptions(std::ios::badbit);  // Or the stream would hide a failed allocation.
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}

// Logs the parts, but builds no text while the level is off.
template <class... Parts>
void log_parts(LogLevel level, const Parts&... parts) noexcept {
  if (level > log_level()) return;
  try {
    log(level, text(parts...));
  } catch (const std::exception&) {
    log(level, "a message was lost for want of memory");
  }
}

// An environment variable's value; empty if it is not set.
inline std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace pskel::detail
