// What a run found: named values that print as lines of text, or as a JSON object.
#pragma once

#include <cstdint>
#include <pskel/execution/report.hpp>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace app {

struct Fact {
  std::string name;
  std::variant<std::int64_t, double, bool, std::string, std::vector<Fact>> value;
};

class Facts {
 public:
  Facts& add_count(const std::string& name, std::int64_t count);
  Facts& add_number(const std::string& name, double number);  // null in JSON, unless it is finite.
  Facts& add_truth(const std::string& name, bool truth);
  Facts& add_text(const std::string& name, std::string_view text);
  Facts& add_group(const std::string& name, const Facts& group);
  Facts& add_all(const Facts& others);

  std::string json() const;
  std::string lines() const;

  // The text that a checkpoint keeps. To resume, every later release must give the very same bytes.
  std::string checkpoint_parameters() const;

 private:
  std::vector<Fact> facts_;
};

// Every member, under its own name.
Facts facts_of(const pskel::Report& report);

}  // namespace app
