// Starts a session only under a launcher, as the apps do, and says how that went.
#include <iostream>
#include <pskel/distributed/session.hpp>

int main() try {
  if (pskel::MpiSession::is_launched()) {
    const pskel::MpiSession session;
    std::cout << "joined " << session.ranks() << '\n';
  } else {
    std::cout << "alone\n";
  }
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
