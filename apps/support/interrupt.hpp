// Ctrl-C, and the polite signals that a batch system sends.
#pragma once

#include <stdexcept>
#include <string>

namespace app {

// From now on, the signals that ask a program to end are only noted. Ctrl-C, a second or more after
// one, ends it at once. A write past `ulimit -f`, or to a closed pipe, is now a mere error.
void catch_interrupts();

// The signal that has come, or 0.
int pending_interrupt();

// Open MPI's mpirun ends a job with SIGCONT, SIGTERM and SIGKILL, a second apart. So a checkpoint
// that starts at SIGCONT has twice the time. `take_warning` says whether one has come since it was
// last called.
void catch_warnings();
bool take_warning();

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
