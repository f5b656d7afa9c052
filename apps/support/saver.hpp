// Saves files one by one, so that one which cannot be written costs none of the others.
#pragma once

#include <functional>
#include <string>

#include "support/processes.hpp"

namespace app {

class Saver {
 public:
  explicit Saver(const Processes& processes) : processes_(processes) {}

  // Returns whether it worked, in every process alike. An error is kept, and not thrown.
  bool attempt(const std::function<void()>& save);

  // Each different error so far, on one line.
  const std::string& failures() const { return failures_; }

 private:
  const Processes& processes_;
  std::string failures_;
};

}  // namespace app
