// What the targets share. A parser may refuse its input with an IoError, and may do nothing worse.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <optional>
#include <pskel/io/files.hpp>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace fuzz {

using Path = std::filesystem::path;

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::cerr << "broken promise: " << promise << '\n';
  std::abort();
}

inline Path scratch_path(const std::string& name) {
  return std::filesystem::temp_directory_path() / (std::to_string(getpid()) + '-' + name);
}

inline Path write_input(const std::string& extension, const std::uint8_t* data, std::size_t size) {
  Path path = scratch_path("input" + extension);
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
  require(file.flush().good(), "the scratch folder can be written");
  return path;
}

template <class Read>
auto unless_refused(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const pskel::IoError& error) {
    const auto is_control = [](unsigned char code) { return code < ' '; };
    require(std::ranges::none_of(std::string_view(error.what()), is_control),
            "a refusal is one plain line");
    return {};
  }
}

// Whatever loads must agree with `inspect`, and come back the same from a file of our own.
template <class T, int Rank>
void check_round_trip(const Path& input, const std::string& extension) {
  const auto loaded = unless_refused([&] { return pskel::load<T, Rank>(input); });
  if (!loaded) return;
  if (const auto info = unless_refused([&] { return pskel::inspect(input); });
      info && info->template holds<T>() && info->rank() == Rank) {
    require(info->width() == loaded->width() && info->height() == loaded->height() &&
                info->depth() == loaded->depth(),
            "inspect gives the extents that load does");
  }
  const Path copy = scratch_path("copy" + extension);
  pskel::save(copy, *loaded);
  const pskel::Array<T, Rank> again = pskel::load<T, Rank>(copy);
  require(again.width() == loaded->width() && again.height() == loaded->height(),
          "the extents survive");
  const auto is_same = [](const T& a, const T& b) {
    return a == b || (a != a && b != b);  // NOLINT(misc-redundant-expression): both are NaN.
  };
  require(std::ranges::equal(again, *loaded, is_same), "the values survive");
}

}  // namespace fuzz
