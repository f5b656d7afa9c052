#include "support/ranks.hpp"

#include <pskel/runtime/error.hpp>

namespace app {

void Ranks::require_same(const std::string& what, const std::string& value) const {
  const std::string first = text_of_first(value);
  together([&] {
    if (value != first) {
      throw pskel::Error("the processes differ in " + what + ": " + value + " here, but " + first +
                         " in rank 0");
    }
  });
}

}  // namespace app
