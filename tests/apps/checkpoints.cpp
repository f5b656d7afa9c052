// --checkpoint and --resume.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

namespace {

// The step in a checkpoint's header, or 0 while there is no file.
std::int64_t saved_step(const std::string& path) {
  if (!std::filesystem::exists(path)) return 0;
  std::int64_t step = 0;
  read_file(path).copy(reinterpret_cast<char*>(&step), sizeof(step), 40);
  return step;
}

int count_drafts() {
  return static_cast<int>(
      std::ranges::count_if(std::filesystem::directory_iterator("."),
                            [](const auto& entry) { return entry.path().extension() == ".tmp"; }));
}

class Victim {
 public:
  explicit Victim(const std::string& words) {
    const std::string command = "exec '" PSKEL_APPS_FOLDER "'/pskel-" + words + " >out.txt 2>&1";
    child_ = fork();
    if (child_ == 0) {
      execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
      _exit(127);
    }
    REQUIRE(child_ > 0);
  }

  ~Victim() {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
  }

  Victim(const Victim&) = delete;
  Victim& operator=(const Victim&) = delete;

  // Looks while the program is stopped, and leaves it so.
  void stop_when(const std::function<bool()>& is_time) const {
    for (int status = 0;; std::this_thread::sleep_for(std::chrono::microseconds(500))) {
      kill(child_, SIGSTOP);
      REQUIRE(waitpid(child_, &status, WUNTRACED) == child_);
      REQUIRE_MESSAGE(WIFSTOPPED(status), read_file("out.txt"));
      if (is_time()) return;
      go_on();
    }
  }

  void go_on() const { kill(child_, SIGCONT); }

 private:
  pid_t child_;
};

}  // namespace

TEST_SUITE_BEGIN("resumed apps");

TEST_CASE("each app that is stopped and resumed ends as one that is not") {
  const ScratchFolder folder;
  for (const std::string run :
       {"heat --size 40x30x5", "hotspot", "life --size 70x70", "gray-scott --size 30x20",
        "cavity --size 16", "wave --size 30x20 --seismogram shot.npy"}) {
    INFO(run);
    // The first checkpoint ends a stretch in both, so both take the same passes.
    const std::string flags = " --checkpoint run.state --checkpoint-every 9 --json --output ";
    succeed(run + flags + "whole.npy --steps 20");
    const std::string traces = holds(run, "shot") ? read_file("shot.npy") : "";
    succeed(run + flags + "part.npy --steps 9");
    CHECK(number_in(succeed(run + flags + "rest.npy --steps 20 --resume"), {"steps"}) == 11);
    CHECK(read_file("rest.npy") == read_file("whole.npy"));
    CHECK(read_file("part.npy") != read_file("whole.npy"));
    CHECK(saved_step("run.state") == 20);
    if (holds(run, "shot")) CHECK(read_file("shot.npy") == traces);
  }
}

TEST_CASE("a checkpoint that is damaged, or of another run, is refused and kept") {
  const ScratchFolder folder;
  save("in.npy", noise<float>(9, 7));
  succeed("heat --input in.npy --steps 5 --checkpoint run.state");
  const std::string bytes = read_file("run.state");
  const std::string resume = " --checkpoint run.state --resume";
  check_refusal("heat --input in.npy --alpha 0.1" + resume, "was written with the parameters");
  check_refusal("heat --input in.npy --boundary mirror" + resume,
                "was written with the parameters");
  check_refusal("heat --size 9x7" + resume, "was written with the parameters");
  check_refusal("gray-scott --size 9x7" + resume, "was written with the parameters");
  check_refusal("heat --input in.npy --steps 4" + resume, "at step 5, which is past --steps 4");
  save("other.npy", Array<float, 2>(9, 7));
  check_refusal("heat --input other.npy" + resume, "was written with the parameters");
  CHECK(read_file("run.state") == bytes);

  write_file("run.state", bytes.substr(0, bytes.size() - 1) + '?');
  check_refusal("heat --input in.npy" + resume, "it is damaged");
  check_refusal("heat --resume", "--checkpoint");
  check_refusal("heat --checkpoint-every 5", "--checkpoint");
  check_refusal("heat --size 9 --checkpoint kept.npy", "two outputs");
  check_refusal("heat --size 9 --steps 99999999999 --checkpoint absent/run.state", "cannot save");
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("killed apps");

TEST_CASE("killed twenty times and resumed, pskel-heat ends with the bits of an unbroken run") {
  const ScratchFolder folder;
  const std::string heat = "heat-reproducible --size 700x500 --boundary periodic ";
  const std::string resumed = heat + "--checkpoint run.state --checkpoint-every 37 --resume ";
  std::mt19937 random(7);
  int after_a_checkpoint = 0;
  for (int kills = 0; kills < 20; ++kills) {
    const std::int64_t before = saved_step("run.state");
    const int drafts = count_drafts();
    const Victim victim(resumed + "--steps 999999999999 --device " +
                        std::string(to_string(device())));
    if (kills % 7 != 0) victim.stop_when([&] { return saved_step("run.state") > before; });
    victim.go_on();
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 20'000));
    if (kills % 7 == 3) victim.stop_when([&] { return count_drafts() > drafts; });
    after_a_checkpoint += saved_step("run.state") > 0 ? 1 : 0;
  }
  CHECK(after_a_checkpoint >= 15);
  CHECK(count_drafts() >= 3);  // Each is of a write that a kill cut short.

  const std::string steps = "--steps " + std::to_string(saved_step("run.state") + 50);
  CHECK(holds(succeed(resumed + steps + " --output broken.npy"), ": 50 steps in"));
  succeed(heat + steps + " --output unbroken.npy");
  CHECK(read_file("broken.npy") == read_file("unbroken.npy"));
}
