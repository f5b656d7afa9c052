#include "support/columns.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <iterator>
#include <pskel/io/files.hpp>
#include <string>
#include <system_error>
#include <vector>

#include "support/values.hpp"

namespace app {
namespace {

std::string read_text(const std::filesystem::path& path) {
  if (std::filesystem::is_directory(path)) throw pskel::Error("it is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw pskel::Error(std::generic_category().message(errno));
  std::string text(std::istreambuf_iterator<char>(file), {});
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw pskel::Error("it is UTF-16 text: save it as UTF-8");
  }
  if (text.find('\0') != std::string::npos) throw pskel::Error("it is not UTF-8 text");
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

// Takes the first line off `text`, whether it ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

std::vector<float> read_column(std::string_view text) {
  std::vector<float> values;
  for (std::int64_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_line(text);
    line = line.substr(0, line.find('#'));
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (line.empty()) continue;
    try {
      const double value = parse_number(line.substr(line.find_first_not_of(" \t")));
      values.push_back(static_cast<float>(value));
      if (std::isinf(values.back())) throw pskel::Error("the number is too large for a float");
    } catch (const pskel::Error& error) {
      throw pskel::Error("line " + std::to_string(number) + ": " + error.what() +
                         "; each line must hold one number");
    }
  }
  return values;
}

pskel::Array<float, 2> read_square(const std::filesystem::path& path) {
  std::vector<float> values = read_column(read_text(path));
  const std::int64_t side = std::llround(std::sqrt(values.size()));
  if (values.empty() || side * side != std::ssize(values)) {
    throw pskel::Error("its " + std::to_string(values.size()) + " numbers fill no square grid");
  }
  return pskel::Array<float, 2>::wrap(values, side, side).clone();
}

}  // namespace

pskel::Array<float, 2> load_square(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& letter : extension) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  try {
    if (extension != ".npy") return read_square(path);
    const pskel::Array<float, 2> grid = pskel::load<float, 2>(path);
    if (grid.empty() || grid.width() != grid.height()) throw pskel::Error("it is no square grid");
    return grid;
  } catch (const pskel::IoError&) {
    throw;  // It names the file already.
  } catch (const pskel::Error& error) {
    throw pskel::IoError("cannot load '" + path.string() + "': " + error.what());
  }
}

}  // namespace app
