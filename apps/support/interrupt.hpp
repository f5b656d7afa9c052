// Ctrl-C, and the polite signal that a batch system sends.
#pragma once

#include <stdexcept>
#include <string>

namespace app {

// From now on, SIGINT and SIGTERM are only noted. Another, a second or more later, ends the
// program at once.
void catch_interrupts();

// The signal that has come, or 0.
int pending_interrupt();

// Thrown when a run that was stopped has saved what it had.
class Interrupted : public std::runtime_error {
 public:
  Interrupted(const std::string& message, int signal) : runtime_error(message), signal_(signal) {}

  // What a shell shows for a program that this signal ended.
  int exit_status() const noexcept { return 128 + signal_; }

 private:
  int signal_;
};

}  // namespace app
