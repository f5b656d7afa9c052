#include "io/table_start.hpp"

#include <algorithm>

#include "io/decimals.hpp"
#include "io/fields.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// A number, or what a damaged or missing one looks like.
bool resembles_number(std::string_view field) {
  // The bytes of signs, brackets and currencies, and of the minus and the euro in UTF-8.
  const std::size_t first = field.find_first_not_of("+-.($\xE2\x88\x92\x82\xAC");
  const std::string_view rest = field.substr(std::min(first, field.size()));
  const bool is_wide_digit = rest >= "\xEF\xBC\x90" && rest < "\xEF\xBC\x9A";
  return (!rest.empty() && is_digit(rest.front())) || is_wide_digit || is_number(field) ||
         marks_missing_value(field);
}

// To pass over a damaged row as a header would lose it in silence.
bool may_be_row(const Fields& fields, std::size_t width) {
  const std::size_t numbers = std::ranges::count_if(fields, is_number);
  const std::size_t alike = std::ranges::count_if(fields, resembles_number);
  const std::size_t filled = fields.size() - std::ranges::count(fields, std::string_view());
  return 2 * numbers > filled || (fields.size() == width && 2 * alike >= filled);
}

std::string first_fault(const Fields& fields) {
  const auto odd = std::ranges::find_if_not(fields, is_number);
  if (odd == fields.end()) return "its separators are not those of the rows below";
  if (odd->empty()) return text("column ", odd - fields.begin() + 1, " is empty");
  return excerpt(*odd) + " is not a number";
}

void check_lines_above(Lines lines, const TableStart& start, std::string_view first_number) {
  Fields fields;
  while (lines.advance() && lines.number() < start.lines.number()) {
    split(without_comment(lines.line()), start.separator, fields);
    if (fields.empty()) continue;
    // That is how pandas and R save a table, unless they are told not to.
    if (lines.number() + 1 == start.lines.number() && fields.size() == start.width &&
        fields.front().empty() && (first_number == "0" || first_number == "1")) {
      lines.refuse("column 1 is empty here, and may number the rows below: remove it or name it");
    }
    if (may_be_row(fields, start.width)) {
      lines.refuse(first_fault(fields) + "; if this line is a title or a header, start it with #");
    }
  }
}

}  // namespace

std::optional<TableStart> find_table_start(const Lines& top) {
  Fields fields;
  std::optional<Lines> last_with_digits;
  for (Lines lines = top; lines.advance();) {
    const std::string_view line = without_comment(lines.line());
    const char separator = guess_separator(line);
    split(line, separator, fields);
    if (!fields.empty() && std::ranges::all_of(fields, is_number)) {
      const TableStart start{lines, separator, fields.size()};
      check_lines_above(top, start, fields.front());
      return start;
    }
    if (std::ranges::any_of(line, is_digit)) last_with_digits = lines;
  }
  if (!last_with_digits) return {};

  // Every row has a fault, such as a date or a name. The last is the least likely to be a title.
  const std::string_view line = without_comment(last_with_digits->line());
  split(line, guess_separator(line), fields);
  last_with_digits->refuse(first_fault(fields) + ", and no line holds numbers alone");
}

}  // namespace pskel::detail
