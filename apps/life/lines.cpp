#include "life/lines.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace life {

std::vector<Line> lines_of(std::string_view source) {
  if (source.find('\0') != std::string_view::npos)
    throw pskel::IoError("it is UTF-16, or no text at all: save it as UTF-8");
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::size_t start = source.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;

  std::vector<Line> lines;
  while (start < source.size()) {
    const std::size_t end = std::min(source.find_first_of("\r\n", start), source.size());
    const std::string_view whole = source.substr(start, end - start);
    lines.push_back({lines.size() + 1, whole.find_first_not_of(" \t"), trim(whole)});
    start = end + (source.substr(end).starts_with("\r\n") ? 2 : 1);
  }
  return lines;
}

std::string_view trim(std::string_view words) {
  words.remove_prefix(std::min(words.find_first_not_of(" \t"), words.size()));
  return words.substr(0, words.find_last_not_of(" \t") + 1);
}

std::string excerpt(std::string_view words) {
  constexpr std::size_t most_shown = 40;
  std::ostringstream shown;
  shown << '\'' << std::hex << std::uppercase << std::setfill('0');
  for (const unsigned char letter : words.substr(0, most_shown)) {
    if (std::isprint(letter) != 0) {
      shown << letter;
    } else {
      shown << "\\x" << std::setw(2) << int{letter};
    }
  }
  shown << (words.size() > most_shown ? "...'" : "'");
  return shown.str();
}

}  // namespace life
