// The processes that run an app together. By default there is one.
#pragma once

#include <functional>
#include <string>

namespace app {

// Every process makes the same calls, in the same order.
struct Processes {
  int count = 1;
  bool is_first = true;      // Only this one prints, and saves pictures.
  bool is_launched = false;  // By mpirun or its like.

  std::function<double(double)> greatest = [](double value) { return value; };

  // If the work throws in one process, it throws in all.
  std::function<void(const std::function<void()>&)> together = [](const auto& work) { work(); };

  // What the first process gives, in all.
  std::function<std::string(std::string)> text_of_first = [](std::string text) { return text; };

  bool any(bool yes) const { return greatest(yes ? 1 : 0) > 0; }

  // Throws in every process, unless all give the same value. The message calls it `what`.
  void require_same(const std::string& what, const std::string& value) const;
};

}  // namespace app
