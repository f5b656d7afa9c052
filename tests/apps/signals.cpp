// The signals with which a shell or a batch system ends a job.
#include <fcntl.h>
#include <sys/stat.h>

#include "apps/victim.hpp"

using namespace pskel;
using namespace test;

namespace {

const char* const endless_heat =
    "heat-reproducible --steps 999999999999 --checkpoint run.state --checkpoint-every 500 ";

// Once there is one, the app is past its start, and catches signals.
bool has_checkpoint() { return saved_step("run.state") > 0; }

}  // namespace

TEST_SUITE_BEGIN("killed apps");

TEST_CASE("each signal that asks a job to end saves the checkpoint first, and then the outputs") {
  for (const int signal : {SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU}) {
    CAPTURE(signal);
    const ScratchFolder folder;
    Victim victim(std::string(endless_heat) + "--size 40x30 --animate film.png");
    victim.stop_when(has_checkpoint);
    victim.send(signal);
    CHECK(victim.finish() == 128 + signal);
    const std::string out = read_file("out.txt");
    CHECK(holds(out, "wrote run.state\nwrote heat.png\nwrote film.png\n"));
    CHECK(holds(out, "stopped at step " + std::to_string(saved_step("run.state")) + " of"));
  }
}

TEST_CASE("a signal that was ignored at the start, as under nohup, stays ignored") {
  const ScratchFolder folder;
  Victim victim(std::string(endless_heat) + "--size 40x30", SIGHUP);
  victim.stop_when(has_checkpoint);
  const std::int64_t before = saved_step("run.state");
  victim.send(SIGHUP);
  victim.stop_when([&] { return saved_step("run.state") > before + 2000; });
  victim.send(SIGTERM);
  CHECK(victim.finish() == 128 + SIGTERM);
}

TEST_CASE("SIGXCPU, which comes every second, does not cut the end short") {
  const ScratchFolder folder;
  // The app cannot end while its report waits for room in this pipe.
  REQUIRE(mkfifo("out.txt", 0600) == 0);
  const int pipe = open("out.txt", O_RDWR | O_NONBLOCK | O_CLOEXEC);
  std::array<char, 4096> bytes{};
  while (write(pipe, bytes.data(), bytes.size()) > 0) continue;

  Victim victim(std::string(endless_heat) + "--size 40x30");
  victim.stop_when(has_checkpoint);
  victim.send(SIGXCPU);
  victim.stop_when([] { return std::filesystem::exists("heat.png"); });
  std::this_thread::sleep_for(std::chrono::milliseconds(1100));
  victim.send(SIGXCPU);
  while (read(pipe, bytes.data(), bytes.size()) > 0) continue;
  CHECK(victim.finish() == 128 + SIGXCPU);
  close(pipe);
}

TEST_CASE("a run that is stopped keeps the input that --resume will need") {
  const ScratchFolder folder;
  save("in.npy", noise<float>(40, 30));
  const std::string input = read_file("in.npy");
  Victim victim(std::string(endless_heat) + "--input in.npy --output in.npy");
  victim.stop_when(has_checkpoint);
  victim.send(SIGTERM);
  CHECK(victim.finish() == 128 + SIGTERM);
  CHECK(read_file("in.npy") == input);
}

TEST_CASE("the film of a run that was stopped, or killed, is that of an unbroken run") {
  for (const int signal : {SIGTERM, SIGKILL}) {
    CAPTURE(signal);
    const ScratchFolder folder;
    const std::string heat = "heat-reproducible --size 90x50 --steps 3000 --frames 12 --animate ";
    const std::string kept = "film.png --checkpoint run.state --checkpoint-every 20 --resume";
    Victim victim(heat + kept);
    victim.stop_when([] { return saved_step("run.state") > 600; });
    victim.send(signal);
    victim.finish();
    succeed(heat + kept);
    succeed(heat + "unbroken.png");
    CHECK(read_file("film.png") == read_file("unbroken.png"));
  }
}

TEST_SUITE_END();
