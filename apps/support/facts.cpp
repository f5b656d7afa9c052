#include "support/facts.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "support/values.hpp"

namespace app {
namespace {

// How many bytes the UTF-8 character at the front of `text` takes, or 0 if there is none.
std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(text[index]); };
  if (byte(0) < 0x80) return 1;
  const std::size_t length = byte(0) >= 0xF0 ? 4 : byte(0) >= 0xE0 ? 3 : 2;
  if (byte(0) < 0xC0 || byte(0) >= 0xF8 || length > text.size()) return 0;
  std::uint32_t code = byte(0) & (0x7F >> length);
  for (std::size_t index = 1; index < length; ++index) {
    if ((byte(index) & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte(index) & 0x3F);
  }
  const std::uint32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  const bool is_surrogate = code >= 0xD800 && code < 0xE000;
  return code < least || code > 0x10FFFF || is_surrogate ? 0 : length;
}

// A file's name may hold any bytes, but JSON must be UTF-8.
std::string json_string(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string json = "\"";
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    const auto first = static_cast<unsigned char>(text[0]);
    if (length == 0) {
      json += "\\ufffd";
    } else if (first < ' ') {
      json += {'\\', 'u', '0', '0', digits[first / 16], digits[first % 16]};
    } else {
      if (first == '"' || first == '\\') json += '\\';
      json += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return json + '"';
}

}  // namespace

Facts& Facts::add_count(const std::string& name, std::int64_t count) {
  facts_.push_back({name, std::to_string(count), std::to_string(count)});
  return *this;
}

Facts& Facts::add_number(const std::string& name, double number) {
  std::array<char, 32> digits{};
  std::to_chars(digits.data(), digits.data() + digits.size(), number);
  facts_.push_back({name, std::isfinite(number) ? digits.data() : "null", show(number)});
  return *this;
}

Facts& Facts::add_truth(const std::string& name, bool truth) {
  facts_.push_back({name, truth ? "true" : "false", truth ? "yes" : "no"});
  return *this;
}

Facts& Facts::add_text(const std::string& name, std::string_view text) {
  facts_.push_back({name, json_string(text), std::string(text)});
  return *this;
}

Facts& Facts::add_group(const std::string& name, const Facts& group) {
  std::string text;
  for (const Fact& fact : group.facts_) {
    text.append(text.empty() ? "" : ", ").append(fact.name).append(" ").append(fact.as_text);
  }
  facts_.push_back({name, group.json(), text});
  return *this;
}

Facts& Facts::add_all(const Facts& others) {
  facts_.insert(facts_.end(), others.facts_.begin(), others.facts_.end());
  return *this;
}

std::string Facts::json() const {
  std::string members;
  for (const Fact& fact : facts_) {
    members.append(members.empty() ? "" : ", ")
        .append(json_string(fact.name))
        .append(": ")
        .append(fact.as_json);
  }
  return '{' + members + '}';
}

std::string Facts::lines() const {
  std::string text;
  for (const Fact& fact : facts_) text.append(fact.name).append(": ").append(fact.as_text) += '\n';
  return text;
}

Facts facts_of(const pskel::Report& report) {
  return Facts()
      .add_count("steps", report.steps)
      .add_number("seconds", report.seconds)
      .add_number("cells_per_second", report.cells_per_second)
      .add_text("device", to_string(report.device))
      .add_text("engine", report.engine)
      .add_count("fused_steps", report.fused_steps)
      .add_count("threads", report.threads)
      .add_number("gpu_share", report.gpu_share)
      .add_count("ranks", report.ranks)
      .add_count("bytes_to_device", report.bytes_to_device)
      .add_count("bytes_to_host", report.bytes_to_host)
      .add_text("note", report.note)
      .add_truth("converged", report.converged)
      .add_number("residual", report.residual);
}

}  // namespace app
