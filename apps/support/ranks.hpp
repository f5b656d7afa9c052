// The processes that run an app together. By default there is one.
#pragma once

#include <functional>

namespace app {

// Every rank makes the same calls, in the same order.
struct Ranks {
  int count = 1;
  bool is_first = true;  // Only this one prints, and saves pictures.

  std::function<double(double)> greatest = [](double value) { return value; };

  // If the work throws in one rank, it throws in all.
  std::function<void(const std::function<void()>&)> together = [](const auto& work) { work(); };

  bool any(bool yes) const { return greatest(yes ? 1 : 0) > 0; }
};

}  // namespace app
