// How a lesson checks its own result.
#pragma once

#include <cstdlib>
#include <iostream>
#include <string_view>

namespace lesson {

// Prints a claim, and ends the program if it is false.
inline void check(bool holds, std::string_view claim) {
  std::cout << (holds ? "checked: " : "WRONG: ") << claim << '\n';
  if (!holds) std::exit(EXIT_FAILURE);
}

}  // namespace lesson
