#include "support/facts.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "support/json.hpp"
#include "support/values.hpp"

namespace app {
namespace {

struct AsJson {
  Json operator()(const auto& value) const { return value; }
  Json operator()(const std::vector<Fact>& group) const {
    Json object = Json::object();
    for (const Fact& fact : group) object[fact.name] = std::visit(*this, fact.value);
    return object;
  }
};

struct AsText {
  std::string operator()(std::int64_t count) const { return std::to_string(count); }
  std::string operator()(double number) const { return show(number); }
  std::string operator()(bool truth) const { return truth ? "yes" : "no"; }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(const std::vector<Fact>& group) const {
    std::string text;
    for (const Fact& fact : group) {
      text.append(text.empty() ? "" : ", ").append(fact.name).append(" ");
      text.append(std::visit(*this, fact.value));
    }
    return text;
  }
};

// The C++ standard fixes these digits, as in 5 and 1e-04. nlohmann's are 5.0 and 0.0001, for now.
std::string lasting_text(const Fact& fact) {
  const double* const number = std::get_if<double>(&fact.value);
  if (number == nullptr || !std::isfinite(*number))
    return on_one_line(std::visit(AsJson(), fact.value));
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), *number).ptr};
}

}  // namespace

Facts& Facts::add_count(const std::string& name, std::int64_t count) {
  facts_.push_back({name, count});
  return *this;
}

Facts& Facts::add_number(const std::string& name, double number) {
  facts_.push_back({name, number});
  return *this;
}

Facts& Facts::add_truth(const std::string& name, bool truth) {
  facts_.push_back({name, truth});
  return *this;
}

Facts& Facts::add_text(const std::string& name, std::string_view text) {
  facts_.push_back({name, std::string(text)});
  return *this;
}

Facts& Facts::add_group(const std::string& name, const Facts& group) {
  facts_.push_back({name, group.facts_});
  return *this;
}

Facts& Facts::add_all(const Facts& others) {
  facts_.insert(facts_.end(), others.facts_.begin(), others.facts_.end());
  return *this;
}

std::string Facts::json() const { return on_one_line(AsJson()(facts_)); }

std::string Facts::lines() const {
  std::string text;
  for (const Fact& fact : facts_)
    text.append(fact.name).append(": ").append(std::visit(AsText(), fact.value)) += '\n';
  return text;
}

std::string Facts::checkpoint_parameters() const {
  std::string members;
  for (const Fact& fact : facts_) {
    members.append(members.empty() ? "" : ", ").append(on_one_line(fact.name)).append(": ");
    members.append(lasting_text(fact));
  }
  return '{' + members + '}';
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
