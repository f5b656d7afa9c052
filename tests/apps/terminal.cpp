// The apps on a pseudo-terminal: the progress bar, --watch and Ctrl-C.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

namespace {

// An app whose keyboard and standard error are a terminal of 60 by 20. Its output goes to out.txt.
class AppOnTerminal {
 public:
  explicit AppOnTerminal(const std::string& words)
      : terminal_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    REQUIRE((terminal_ >= 0 && grantpt(terminal_) == 0 && unlockpt(terminal_) == 0));
    const winsize size{.ws_row = 20, .ws_col = 60};
    REQUIRE(ioctl(terminal_, TIOCSWINSZ, &size) == 0);
    const std::string command = "TERM=xterm exec '" PSKEL_APPS_FOLDER "'/pskel-" + words +
                                " --device " + std::string(to_string(device())) + " >out.txt";
    const int far_end = open(ptsname(terminal_), O_RDWR | O_NOCTTY | O_CLOEXEC);
    REQUIRE(far_end >= 0);
    child_ = fork();
    if (child_ == 0) {
      setsid();
      ioctl(far_end, TIOCSCTTY, 0);
      dup2(far_end, STDERR_FILENO);
      execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
      _exit(127);
    }
    close(far_end);
    REQUIRE(child_ > 0);
  }

  ~AppOnTerminal() {
    if (child_ > 0 && kill(child_, SIGKILL) == 0) waitpid(child_, nullptr, 0);
    close(terminal_);
  }

  AppOnTerminal(const AppOnTerminal&) = delete;
  AppOnTerminal& operator=(const AppOnTerminal&) = delete;

  void wait_for(const std::string& text) {
    while (!holds(screen_, text)) REQUIRE_MESSAGE(read_more(), screen_);
  }

  void press_control_c() const { REQUIRE(write(terminal_, "\x03", 1) == 1); }
  void terminate() const { REQUIRE(kill(child_, SIGTERM) == 0); }

  Outcome finish() {
    while (read_more()) continue;
    int status = 0;
    waitpid(std::exchange(child_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file("out.txt"), screen_};
  }

 private:
  bool read_more() {
    std::array<char, 4096> bytes{};
    const ssize_t count = read(terminal_, bytes.data(), bytes.size());
    if (count > 0) screen_.append(bytes.data(), count);
    return count > 0;
  }

  int terminal_;
  pid_t child_ = 0;
  std::string screen_;
};

}  // namespace

TEST_SUITE_BEGIN("shared flags");

TEST_CASE("a long run shows the time left, and Ctrl-C saves a whole step") {
  const ScratchFolder folder;
  // The glider comes back only after 4 x 61 x 67 steps, so its place tells the step.
  write_file("glider.cells", ".O\n..O\nOOO\n");
  const std::string glider = "life glider.cells --size 61x67 --boundary periodic --json ";
  for (const int signal : {SIGINT, SIGTERM}) {
    AppOnTerminal app(glider + "--steps 999999999999 --output stopped.rle --animate film.png");
    app.wait_for(" left, step ");
    signal == SIGINT ? app.press_control_c() : app.terminate();
    const Outcome outcome = app.finish();
    const std::int64_t steps = std::llround(number_in(outcome.out, {"steps"}));
    CHECK(outcome.status == 128 + signal);
    CHECK(steps > 0);
    CHECK(holds(outcome.out, "\"interrupted\": true"));
    CHECK(holds(outcome.err, "[........................] 0%, "));
    CHECK(holds(outcome.err, "\r\033[Kpskel-life: stopped at step " + std::to_string(steps)));
    CHECK(count_of(read_file("film.png"), "fcTL") == 2);

    // With no terminal, as long a run prints no bar: `succeed` checks that.
    succeed(glider + "--output whole.rle --steps " + std::to_string(steps));
    CHECK(read_file("stopped.rle") == read_file("whole.rle"));
  }
}

TEST_CASE("--watch draws each frame in colour, over the one before") {
  const ScratchFolder folder;
  const Outcome outcome =
      AppOnTerminal("heat --size 120x40 --steps 3 --frames 4 --watch --json").finish();
  CHECK(outcome.status == 0);
  CHECK(outcome.out.starts_with("{\"steps\": 3, "));
  CHECK(count_of(outcome.err, "\u2580") == 4 * 60 * 10);
  CHECK(count_of(outcome.err, "\033[48;2;") == 4 * 60 * 10);
  CHECK(count_of(outcome.err, "\033[10A") == 3);
}
