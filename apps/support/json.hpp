// The JSON that the apps print.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace app {

// Members stay in the order in which they were added.
using Json = nlohmann::ordered_json;

// With a space after each colon and comma, as in {"steps": 3, "threads": 1}.
inline std::string on_one_line(const Json& json) {
  // A file's name may hold any bytes, but JSON must be UTF-8.
  const std::string lines = json.dump(0, ' ', false, Json::error_handler_t::replace);
  std::string line;
  for (const char letter : lines) {
    if (letter != '\n') {
      line += letter;
    } else if (line.ends_with(',')) {
      line += ' ';
    }
  }
  return line;
}

}  // namespace app
