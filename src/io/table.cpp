#include "io/table.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "io/decimals.hpp"
#include "io/fields.hpp"
#include "io/numbers.hpp"
#include "io/table_start.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

bool is_digits(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, is_digit);
}

std::string_view without_sign(std::string_view word) {
  return word.substr(word.starts_with('-') || word.starts_with('+') ? 1 : 0);
}

// As in 12,345, and not in 0,125 or 1,5.
bool may_group_thousands(std::string_view number, char mark) {
  number = without_sign(number);
  const std::size_t at = number.find(mark);
  return at >= 1 && at <= 3 && number.front() != '0' && number.size() == at + 4 &&
         is_digits(number.substr(at + 1));
}

// Words of the file that may turn out to be in doubt.
struct Sighting {
  Lines lines;
  std::string_view words;

  [[noreturn]] void refuse(const std::string& doubt) const { lines.refuse(excerpt(words) + doubt); }
};

// How the numbers use a point, or a comma.
struct Mark {
  char letter;
  std::optional<Sighting> first = {};
  bool may_always_group = true;

  void note(const Lines& lines, std::string_view number) {
    if (!may_always_group || number.find(letter) == std::string_view::npos) return;
    if (!first) first = Sighting{lines, number};
    may_always_group = may_group_thousands(number, letter);
  }
};

// Watches a table's points and commas, and refuses it if they could mean two things.
class Punctuation {
 public:
  Punctuation(char separator, bool expects_commas)
      : separator_(separator), expects_commas_(expects_commas) {}

  void note_row(const Lines& lines, const Fields& fields) {
    rows_may_be_decimals_ = rows_may_be_decimals_ && separator_ == ',' && fields.size() == 2 &&
                            lines.line().find_first_of(" \t\"") == std::string_view::npos &&
                            is_digits(without_sign(fields[0])) && is_digits(fields[1]);
    if (rows_may_be_decimals_ && !split_decimal_) {
      const bool has_leading_zero = fields[1].size() > 1 && fields[1].front() == '0';
      if (has_leading_zero || !expects_commas_) split_decimal_ = Sighting{lines, lines.line()};
    }
    for (const std::string_view field : fields) {
      point_.note(lines, field);
      comma_.note(lines, field);
    }
  }

  void check() const {
    if (split_decimal_ && rows_may_be_decimals_) {
      split_decimal_->refuse(
          " may be two numbers, or one with a decimal comma: put a space after the comma, or write "
          "a decimal point");
    }
    if (point_.first && comma_.first) {
      comma_.first->refuse(text(" has a comma, but ", excerpt(point_.first->words), " on line ",
                                point_.first->lines.number(),
                                " has a point: use one decimal mark, and none between thousands"));
    }
    // Spreadsheets use semicolons where the comma is decimal, and there a point groups thousands.
    const Mark& unusual = separator_ == ';' ? point_ : comma_;
    if (unusual.first && unusual.may_always_group) {
      unusual.first->refuse(
          text(" may have a decimal mark, or one between thousands: write a decimal ",
               separator_ == ';' ? "comma" : "point", ", or no mark"));
    }
  }

 private:
  char separator_;
  bool expects_commas_;
  bool rows_may_be_decimals_ = true;
  std::optional<Sighting> split_decimal_;
  Mark point_{'.'};
  Mark comma_{','};
};

void parse_row(const Fields& fields, const TableStart& start, TableRules rules, std::byte* row) {
  const NumberParser parse = parser_for(rules.format);
  const NumberReader read = reader_for(rules.format);
  // In a single column, a bare comma may as well be a row that is too long.
  const bool refuses_commas =
      start.width == 1 && start.separator == ' ' && !start.lines.line().starts_with('"');
  for (std::size_t column = 0; column < fields.size(); ++column) {
    const std::string_view field = fields[column];
    std::byte* const number = row + column * rules.format.number_bytes;
    if (field.empty()) throw Error(text("column ", column + 1, " is empty"));
    const bool has_comma = field.find(',') != std::string_view::npos;
    if ((refuses_commas && has_comma) || !parse(field, number) ||
        (rules.finite_only && !std::isfinite(read(number)))) {
      throw Error(text(excerpt(field), " is not a ", rules.finite_only ? "finite " : "", "number",
                       has_comma ? ": write a decimal point, and no mark between thousands" : ""));
    }
  }
}

}  // namespace

Table read_table(std::string_view source, TableRules rules) {
  const std::optional<TableStart> start = find_table_start(Lines(source));
  if (!start) return {};
  Table table{.width = static_cast<Index>(start->width)};
  Punctuation punctuation(start->separator, rules.expects_commas);
  Lines lines = start->lines;
  Fields fields;
  do {
    split(without_comment(lines.line()), start->separator, fields);
    if (fields.empty()) continue;
    const std::size_t filled = table.numbers.size();
    table.numbers.resize(filled + fields.size() * rules.format.number_bytes);
    try {
      parse_row(fields, *start, rules, &table.numbers[filled]);
    } catch (const Error& error) {
      lines.refuse(error.what());
    }
    if (fields.size() != start->width) {
      const bool may_be_decimal =
          start->separator == ',' && start->width == 2 && fields.size() == 1;
      lines.refuse(text("it has ", fields.size(), fields.size() == 1 ? " number" : " numbers",
                        ", but line ", start->lines.number(), " has ", start->width,
                        may_be_decimal ? "; if its comma is decimal, write a point" : ""));
    }
    punctuation.note_row(lines, fields);
    ++table.rows;
  } while (lines.advance());
  punctuation.check();
  return table;
}

}  // namespace pskel::detail
