#include "life/pattern_files.hpp"

#include <charconv>

#include "io/streams.hpp"
#include "life/readers.hpp"

namespace life {

using namespace pskel::detail;

std::optional<int> take_integer(std::string_view& rest) {
  rest = trim(rest);
  if (rest.size() > 1 && rest[0] == '+' && is_digit(rest[1])) rest.remove_prefix(1);
  int value = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
  if (error != std::errc{}) return {};
  rest = trim(rest.substr(end - rest.data()));
  return value;
}

Rule read_rule(const Lines& lines, std::string_view words) {
  try {
    return parse_rule(trim(words));
  } catch (const pskel::Error& error) {
    lines.refuse(error.what());
  }
}

Pattern parse_pattern(std::string_view source) {
  const Lines top(source);
  std::optional<Lines> first_row;
  for (Lines lines = top; lines.advance();) {
    const std::string line = lower_case(lines.line());
    if (line.starts_with("#life 1.05")) return read_life_105(top);
    if (line.starts_with("#life 1.06")) return read_life_106(top);
    if (is_rle_header(line)) return read_rle(top);
    if (line.starts_with("[m2]") || line.starts_with("#mcell")) {
      lines.refuse("Macrocell and MCell files are not read: save it as RLE");
    }
    if (!first_row && !line.empty() && line[0] != '#' && line[0] != '!') first_row = lines;
  }
  if (!first_row) throw pskel::IoError("it holds no pattern");

  // With no header, the letters tell.
  const std::string_view row = first_row->line();
  if (row.find_first_not_of("0123456789bo$! ") == row.npos &&
      row.find_first_of("b$!") != row.npos) {
    return read_rle(top);
  }
  if (row.find_first_of(".Oo*") == 0) return read_cells(top);
  first_row->refuse(excerpt(row) + " is not the start of RLE, .cells, Life 1.05 or Life 1.06");
}

Pattern load_pattern(const std::filesystem::path& path) {
  return naming_file("load", path, [&] { return parse_pattern(InputFile(path).read_rest()); });
}

void save_rle(const std::filesystem::path& path, const Pattern& pattern) {
  naming_file("save", path, [&] {
    OutputFile file(path);
    file.write(print_rle(pattern));
    file.commit();
  });
}

bool is_rle_path(const std::filesystem::path& path) {
  return lower_case(path.extension().string()) == ".rle";
}

void check_rle_path(const std::filesystem::path& path) {
  naming_file("save", path, [&] { const OutputFile never_committed(path); });
}

}  // namespace life
