// What the tests of files share.
#pragma once

#include "support/harness.hpp"

namespace test {

template <class Grid>
std::vector<int> extents_of(const Grid& grid) {
  return {grid.width(), grid.height(), grid.depth()};
}

// The forms in which editors and systems save the same lines.
inline std::vector<std::string> saved_forms(const std::string& clean) {
  const auto with_line_end = [&](const char* end) {
    std::string changed;
    for (const char letter : clean) changed += letter == '\n' ? end : std::string(1, letter);
    return changed;
  };
  return {clean,
          with_line_end("\r\n"),
          with_line_end("\r"),
          with_line_end(" \t\n"),
          "\xEF\xBB\xBF" + clean,
          "\n" + clean + "\n \n",
          clean.substr(0, clean.size() - 1)};
}

// Loading these bytes must fail with a message that names the file, and then gives `reason`.
template <class T = double>
void check_unreadable(const std::string& path, const std::string& bytes,
                      const std::string& reason) {
  INFO(bytes);
  write_file(path, bytes);
  const std::string message = "cannot load '" + path + "': " + reason;
  CHECK_REFUSED(pskel::IoError, message.c_str(), pskel::load<T, 3>(path));
}

// A .npy file of version 1 to 3.
inline std::string npy_bytes(const std::string& dictionary, const std::string& cells,
                             int version = 1) {
  const std::size_t length = dictionary.size() + 1;
  std::string bytes = "\x93NUMPY";
  bytes += {static_cast<char>(version), '\0', static_cast<char>(length % 256),
            static_cast<char>(length / 256)};
  return bytes + std::string(version == 1 ? 0 : 2, '\0') + dictionary + '\n' + cells;
}

inline std::string npy_header(const std::string& type, const std::string& shape,
                              bool fortran_order = false) {
  return "{'descr': '" + type + "', 'fortran_order': " + (fortran_order ? "True" : "False") +
         ", 'shape': " + shape + ", }";
}

}  // namespace test
