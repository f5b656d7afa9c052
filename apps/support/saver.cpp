#include "support/saver.hpp"

#include <exception>

namespace app {

bool Saver::attempt(const std::function<void()>& save) {
  try {
    processes_.together(save);
    return true;
  } catch (const std::exception& error) {
    if (failures_.find(error.what()) == std::string::npos)
      failures_.append(failures_.empty() ? "" : "; ").append(error.what());
    return false;
  }
}

}  // namespace app
