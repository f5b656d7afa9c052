#include "io/fields.hpp"

#include <algorithm>

#include "io/lines.hpp"

namespace pskel::detail {
namespace {

// Spreadsheets translate these, but keep them to capitals between a # and a ! or a ?.
bool is_spreadsheet_error(std::string_view word) {
  if (word == "#N/A" || word == "#N/D" || word == "#NV") return true;
  const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  return word.size() > 2 && word.starts_with('#') && (word.ends_with('!') || word.ends_with('?')) &&
         std::ranges::none_of(word, is_small);
}

std::size_t field_length(std::string_view line, char separator) {
  bool in_quotes = false;
  std::size_t length = 0;
  for (; length < line.size(); ++length) {
    const char letter = line[length];
    if (letter == '"') in_quotes = !in_quotes;
    if (!in_quotes && (separator == ' ' ? is_blank(letter) : letter == separator)) break;
  }
  return length;
}

std::string_view without_quotes(std::string_view field) {
  const bool is_quoted = field.size() >= 2 && field.starts_with('"') && field.ends_with('"');
  return is_quoted ? trim(field.substr(1, field.size() - 2)) : field;
}

}  // namespace

std::string_view without_comment(std::string_view line) {
  if (line.starts_with('%')) return {};
  const std::size_t start = line.find('#');
  if (start == std::string_view::npos) return line;
  // Taken for a comment, a failed formula would drop its row in silence.
  const std::string_view word = line.substr(start, line.find_first_of(",;\" \t", start) - start);
  const bool is_in_number = start > 0 && line[start - 1] == '.' &&
                            word.find_first_of("IQS") == 1;  // As in Windows' 1.#INF and 1.#QNAN.
  return is_spreadsheet_error(word) || is_in_number ? line : trim(line.substr(0, start));
}

bool marks_missing_value(std::string_view word) {
  const std::string lowered = lower_case(word);
  return is_spreadsheet_error(word) || lowered == "na" || lowered == "n/a" || lowered == "null" ||
         lowered == "none";
}

char guess_separator(std::string_view line) {
  if (field_length(line, ';') < line.size()) return ';';
  if (field_length(line, ',') == line.size()) return ' ';
  // In "1,5 2,5" the commas are decimal, and in "1, 5, 2, 5" they are not.
  Fields fields;
  split(line, ',', fields);
  const auto has_blank = [](std::string_view field) {
    return std::ranges::any_of(field, is_blank);
  };
  return std::ranges::any_of(fields, has_blank) ? ' ' : ',';
}

void split(std::string_view line, char separator, Fields& fields) {
  fields.clear();
  while (!line.empty()) {
    const std::size_t length = field_length(line, separator);
    fields.push_back(without_quotes(trim(line.substr(0, length))));
    line.remove_prefix(length);
    if (separator != ' ') {
      if (!line.empty()) line.remove_prefix(1);
      continue;
    }
    // Two tabs in one gap are how a spreadsheet saves an empty cell.
    for (int tabs = 0; !line.empty() && is_blank(line.front()); line.remove_prefix(1)) {
      if (line.front() == '\t' && ++tabs > 1) fields.emplace_back();
    }
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

}  // namespace pskel::detail
