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
std::atomic<bool> is_warned = false;

// Only Ctrl-C can cut the saving short. The other signals come from programs, which repeat them:
// the kernel sends SIGXCPU every second, and a batch system may send SIGUSR1 and then SIGTERM.
void note(int signal) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t millisecond = time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
  if (pending == 0) {
    first_millisecond = millisecond;
    pending = signal;
  } else if (signal == SIGINT && millisecond - first_millisecond >= 1000) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

void note_warning(int /*signal*/) { is_warned = true; }

// A signal that is ignored, as nohup has it, was not meant for this program.
void catch_unless_ignored(int signal, void (*handler)(int)) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;  // A write that is under way must not fail.
  sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU})
    catch_unless_ignored(signal, note);
  for (const int signal : {SIGXFSZ, SIGPIPE}) std::signal(signal, SIG_IGN);
}

int pending_interrupt() { return pending; }

void catch_warnings() { catch_unless_ignored(SIGCONT, note_warning); }

bool take_warning() { return is_warned.exchange(false); }

}  // namespace app
