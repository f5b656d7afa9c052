#include "support/processes.hpp"

#include <pskel/runtime/error.hpp>

namespace app {

void Processes::require_same(const std::string& what, const std::string& value) const {
  const std::string first = text_of_first(value);
  together([&] {
    if (value != first) {
      throw pskel::Error("the processes differ in " + what + ": " + value + " here, but " + first +
                         " in process 0");
    }
  });
}

}  // namespace app
