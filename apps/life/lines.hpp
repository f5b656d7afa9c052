// A pattern's text as numbered lines, so that an error can point at one.
#pragma once

#include <cctype>
#include <pskel/runtime/error.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace life {

struct Line {
  std::size_t number;
  std::size_t indent;
  std::string_view words;  // With no blanks at either end.

  [[noreturn]] void refuse(const std::string& reason) const {
    throw pskel::IoError("line " + std::to_string(number) + ": " + reason);
  }
};

// They point into `source`.
std::vector<Line> lines_of(std::string_view source);

inline bool is_digit(unsigned char letter) { return std::isdigit(letter) != 0; }
inline bool is_blank(unsigned char letter) { return std::isblank(letter) != 0; }

std::string_view trim(std::string_view words);

// The start of these words in quotes, with a code for each byte that is not plain ASCII.
std::string excerpt(std::string_view words);

}  // namespace life
