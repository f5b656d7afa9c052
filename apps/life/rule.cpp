#include "life/rule.hpp"

#include <array>
#include <optional>
#include <pskel/runtime/error.hpp>
#include <utility>

#include "life/lines.hpp"
#include "support/text.hpp"

namespace life {
namespace {

constexpr int neighbours = 8;

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> named_rules{{
    {"life", "b3/s23"},
    {"conway", "b3/s23"},
    {"conway'slife", "b3/s23"},
    {"highlife", "b36/s23"},
    {"seeds", "b2/s"},
    {"day&night", "b3678/s34678"},
    {"dayandnight", "b3678/s34678"},
}};

bool take(std::string_view& rest, char letter) {
  if (!rest.starts_with(letter)) return false;
  rest.remove_prefix(1);
  return true;
}

std::uint16_t take_counts(std::string_view& rest) {
  std::uint16_t counts = 0;
  for (; !rest.empty() && is_digit(rest.front()) && rest.front() - '0' <= neighbours;
       rest.remove_prefix(1)) {
    counts |= 1 << (rest.front() - '0');
  }
  return counts;
}

// Takes as much of `rest` as makes a rule.
std::optional<Rule> take_rule(std::string_view& rest) {
  const bool birth_first = take(rest, 'b');
  const bool has_letters = birth_first || take(rest, 's');
  const std::uint16_t first = take_counts(rest);
  const bool has_slash = take(rest, '/') || (has_letters && take(rest, '_'));
  if (has_letters ? !take(rest, birth_first ? 's' : 'b') : !has_slash) return {};
  const std::uint16_t second = take_counts(rest);
  return birth_first ? Rule{first, second} : Rule{second, first};
}

// `rest` is where reading `whole` stopped.
std::string_view why_not(std::string_view whole, std::string_view rest, bool follows_rule) {
  if (whole.size() > 1 && whole[0] == 'r' && is_digit(whole[1])) return "it has a wider range";
  if (rest.starts_with('9')) return "a cell has only 8 neighbours";
  if (follows_rule && rest.starts_with(':')) return "it sets a bounded grid, from the colon on";
  if (follows_rule && (rest == "h" || rest == "v")) return "it has another neighbourhood";
  if (follows_rule && rest.starts_with('/')) {
    return "it has more than two states";
  }
  const bool follows_count = rest.size() < whole.size() && is_digit(*(rest.data() - 1));
  if (follows_count && rest.find_first_of("-aceijknqrtwyz") == 0) {
    return "it depends on where the neighbours lie";
  }
  return "write one as B3/S23 or 23/3";
}

std::string digits_of(std::uint16_t counts) {
  std::string digits;
  for (int count = 0; count <= neighbours; ++count) {
    if ((counts >> count & 1) != 0) digits += static_cast<char>('0' + count);
  }
  return digits;
}

}  // namespace

Rule parse_rule(std::string_view words) {
  std::string plain = app::lower_case(words);
  std::erase_if(plain, is_blank);
  for (const auto& [name, meaning] : named_rules) {
    if (plain == name) plain = meaning;
  }
  std::string_view rest = plain;
  const std::optional<Rule> rule = take_rule(rest);
  if (rule && rest.empty()) return *rule;
  throw pskel::Error(excerpt(words) + " is not a Life-like rule: " +
                     std::string(why_not(plain, rest, rule.has_value())));
}

std::string to_string(Rule rule) {
  return 'B' + digits_of(rule.birth) + "/S" + digits_of(rule.survival);
}

}  // namespace life
