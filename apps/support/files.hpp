// Files that hold no grid. Their errors are worded as those of `load` and `save` are.
#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <pskel/runtime/error.hpp>
#include <string>
#include <string_view>
#include <system_error>

namespace app {

// `verb` is "load" or "save".
[[noreturn]] inline void refuse_file(const std::string& verb, const std::filesystem::path& path,
                                     const std::string& reason) {
  throw pskel::IoError("cannot " + verb + " '" + path.string() + "': " + reason);
}

// Gives `take` the file's bytes, a piece at a time and in order.
template <class Take>
void read_pieces(const std::filesystem::path& path, Take take) {
  // To open a pipe would wait for a writer, and a device may never end.
  std::error_code error;
  if (!is_regular_file(path, error))
    refuse_file("load", path, error ? error.message() : "it is not a regular file");

  std::string piece(1 << 20, '\0');
  std::ifstream file(path, std::ios::binary);
  while (!file.eof()) {
    if (!file.read(piece.data(), std::ssize(piece)) && !file.eof())
      refuse_file("load", path, std::generic_category().message(errno));
    take(std::string_view(piece.data(), file.gcount()));
  }
}

}  // namespace app
