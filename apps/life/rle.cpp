// Run-length encoding: a header, and then counts of dead cells (b), live cells (o) and ends of rows
// ($), up to a !.
#include <algorithm>

#include "life/pattern_files.hpp"
#include "life/readers.hpp"
#include "runtime/text.hpp"

namespace life {
namespace {

using pskel::detail::excerpt;
using pskel::detail::is_digit;
using pskel::detail::lower_case;
using pskel::detail::text;
using pskel::detail::trim;

// Takes "name =" off the front of `rest`, with a comma before it if there is one.
bool take_key(std::string_view& rest, std::string_view name) {
  if (rest.starts_with(',')) rest = trim(rest.substr(1));
  if (lower_case(rest.substr(0, name.size())) != name) return false;
  const std::string_view after = trim(rest.substr(name.size()));
  if (!after.starts_with('=')) return false;
  rest = after.substr(1);
  return true;
}

void read_header(const Lines& lines, Pattern& pattern) {
  std::string_view rest = lines.line();
  const auto take_extent = [&](std::string_view name) {
    return take_key(rest, name) ? take_integer(rest).value_or(-1) : -1;
  };
  pattern.width = take_extent("x");
  pattern.height = take_extent("y");
  const bool has_rule = take_key(rest, "rule");
  if (pattern.width < 0 || pattern.height < 0 || !(has_rule || rest.empty())) {
    lines.refuse(text(excerpt(lines.line()), " is not a header such as 'x = 3, y = 2, rule = ",
                      "B3/S23', with extents from 0 to ", INT32_MAX));
  }
  if (has_rule) pattern.rule = read_rule(lines, rest);
}

class Decoder {
 public:
  // A box of 0 by 0 is how writers say that they do not know it.
  explicit Decoder(Pattern& pattern)
      : pattern_(&pattern), box_grows_(pattern.width == 0 && pattern.height == 0) {}

  // Returns whether the pattern has ended. A count may go on from the line before.
  bool read_line(const Lines& lines) {
    for (const char letter : lines.line()) {
      if (letter == '!') return true;
      if (is_digit(letter)) {
        count_ = 10 * count_ + (letter - '0');
        if (count_ == 0) lines.refuse("a count must not start with 0");
        if (count_ > INT32_MAX) lines.refuse(text("a count must be ", INT32_MAX, " at most"));
      } else if (!pskel::detail::is_blank(letter)) {
        repeat(lines, letter, count_ == 0 ? 1 : count_);
        count_ = 0;
      }
    }
    return false;
  }

 private:
  void repeat(const Lines& lines, char letter, std::int64_t count) {
    if (letter == '$') {
      x_ = 0;
      y_ += count;
    } else if (letter == 'b' || letter == '.') {
      x_ += count;
    } else if (std::string_view("oAxyz").find(letter) != std::string_view::npos) {
      // Some collections mark a pattern's parts with x, y and z.
      add_run(lines, count);
    } else {
      lines.refuse(excerpt({&letter, 1}) + " is not b (dead), o (alive), $ or !");
    }
    if (x_ > INT32_MAX || y_ > INT32_MAX) refuse_size(lines);
  }

  void add_run(const Lines& lines, std::int64_t length) {
    Pattern& pattern = *pattern_;
    if (x_ + length > INT32_MAX || y_ >= INT32_MAX) refuse_size(lines);
    const Run run{static_cast<int>(x_), static_cast<int>(y_), static_cast<int>(length)};
    x_ += length;
    if (box_grows_) {
      pattern.width = std::max(pattern.width, run.x + run.length);
      pattern.height = run.y + 1;
    } else if (x_ > pattern.width || y_ >= pattern.height) {
      lines.refuse(text("row ", y_ + 1, " has a live cell in column ", x_,
                        ", outside the header's x = ", pattern.width, ", y = ", pattern.height));
    }
    Run* const last = pattern.runs.empty() ? nullptr : &pattern.runs.back();
    if (last != nullptr && last->y == run.y && last->x + last->length == run.x) {
      last->length += run.length;
    } else {
      pattern.runs.push_back(run);
    }
  }

  [[noreturn]] static void refuse_size(const Lines& lines) {
    lines.refuse(text("the pattern spans more than ", INT32_MAX, " cells"));
  }

  Pattern* pattern_;
  bool box_grows_;
  std::int64_t count_ = 0;  // 0 until a digit comes.
  std::int64_t x_ = 0;
  std::int64_t y_ = 0;
};

}  // namespace

bool is_rle_header(std::string_view line) { return !line.starts_with(',') && take_key(line, "x"); }

Pattern read_rle(Lines lines) {
  Pattern pattern;
  // Whatever stands above a header is a comment. XLife kept the rule in one.
  for (Lines ahead = lines; ahead.advance();) {
    if (ahead.line().starts_with("#r ")) pattern.rule = read_rule(ahead, ahead.line().substr(2));
    if (is_rle_header(ahead.line())) {
      read_header(ahead, pattern);
      lines = ahead;
      break;
    }
  }
  Decoder decoder(pattern);
  while (lines.advance()) {
    if (!lines.line().starts_with('#') && decoder.read_line(lines)) return pattern;
  }
  lines.refuse("it ends too soon: RLE ends with a !");
}

std::string print_rle(const Pattern& pattern) {
  constexpr std::size_t longest_line = 70;
  std::string rle = text("x = ", pattern.width, ", y = ", pattern.height);
  if (pattern.rule) rle += ", rule = " + to_string(*pattern.rule);
  rle += '\n';
  std::size_t line_start = rle.size();
  const auto add = [&](int count, char letter) {
    if (count == 0) return;
    const std::string item = (count == 1 ? "" : std::to_string(count)) + letter;
    if (rle.size() - line_start + item.size() > longest_line) line_start = (rle += '\n').size();
    rle += item;
  };
  Run last{0, 0, 0};
  for (const Run& run : pattern.runs) {
    add(run.y - last.y, '$');
    add(run.y == last.y ? run.x - last.x - last.length : run.x, 'b');
    add(run.length, 'o');
    last = run;
  }
  add(1, '!');
  return rle + '\n';
}

}  // namespace life
