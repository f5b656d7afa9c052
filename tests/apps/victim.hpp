// An app that runs beside the test, to be sent signals.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <utility>

#include "apps/apps.hpp"

namespace test {

// The step in a checkpoint's header, or 0 while there is no file.
inline std::int64_t saved_step(const std::string& path) {
  if (!std::filesystem::exists(path)) return 0;
  std::int64_t step = 0;
  read_file(path).copy(reinterpret_cast<char*>(&step), sizeof(step), 40);
  return step;
}

// What it prints goes to out.txt.
class Victim {
 public:
  // It starts with no signal ignored but this one, however the tests were started.
  explicit Victim(const std::string& words, int ignored = 0) {
    const std::string command = "exec '" PSKEL_APPS_FOLDER "'/pskel-" + words + " --device " +
                                std::string(to_string(device())) + " >out.txt 2>&1";
    child_ = fork();
    if (child_ == 0) {
      for (int signal = 1; signal < NSIG; ++signal)
        std::signal(signal, signal == ignored ? SIG_IGN : SIG_DFL);
      execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
      _exit(127);
    }
    REQUIRE(child_ > 0);
  }

  ~Victim() {
    if (child_ > 0 && kill(child_, SIGKILL) == 0) waitpid(child_, nullptr, 0);
  }

  Victim(const Victim&) = delete;
  Victim& operator=(const Victim&) = delete;

  // Looks while the program is stopped, and leaves it so.
  void stop_when(const std::function<bool()>& is_time) const {
    for (siginfo_t news{};;) {
      go_on();
      std::this_thread::sleep_for(std::chrono::microseconds(500));
      send(SIGSTOP);
      REQUIRE(waitid(P_PID, child_, &news, WSTOPPED | WEXITED | WNOWAIT) == 0);
      if (is_time()) return;
      REQUIRE_MESSAGE(news.si_code == CLD_STOPPED, read_file("out.txt"));
    }
  }

  void go_on() const { send(SIGCONT); }
  void send(int signal) const { kill(child_, signal); }

  // Whether it has a file of this folder open, other than out.txt. A draft may have no name.
  bool is_saving() const {
    namespace fs = std::filesystem;
    return std::ranges::any_of(
        fs::directory_iterator("/proc/" + std::to_string(child_) + "/fd"), [](const auto& entry) {
          const fs::path file = fs::read_symlink(entry);
          return file.parent_path() == fs::current_path() && file.filename() != "out.txt";
        });
  }

  // Lets it run to its end. Returns its status, or -1 if a signal ended it.
  int finish() {
    go_on();
    int status = 0;
    waitpid(std::exchange(child_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

 private:
  pid_t child_;
};

}  // namespace test
