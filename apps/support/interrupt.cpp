#include "support/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace app {
namespace {

// Any thread may take the signal, so these are atomic.
std::atomic<int> pending = 0;
std::atomic<std::int64_t> first_millisecond = 0;

void note(int signal) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t millisecond = time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
  if (pending == 0) {
    first_millisecond = millisecond;
    pending = signal;
  } else if (millisecond - first_millisecond >= 1000) {  // `timeout` sends one signal twice.
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = note;
  action.sa_flags = SA_RESTART;  // A write that is under way must not fail.
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

int pending_interrupt() { return pending; }

}  // namespace app
