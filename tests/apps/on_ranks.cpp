// pskel-heat under mpirun.
#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

namespace {

Outcome launch(int ranks, const std::string& words) {
  return run_command(PSKEL_LAUNCH " " + std::to_string(ranks) + " '" PSKEL_APPS_FOLDER "'/pskel-" +
                     words + " --device " + std::string(to_string(device())));
}

}  // namespace

TEST_SUITE_BEGIN("apps on ranks");

TEST_CASE("several ranks write the files that one process writes, and one of them prints") {
  const ScratchFolder folder;
  save("in.npy", noise<double>(31, 17, 9));
  const std::array<std::string, 4> runs{
      "--size 90x70 --animate film.png --frames 3 --output out.png",
      "--input in.npy --boundary periodic --output out.npy", "--size 50 --output out.csv",
      "--input in.npy --steps 0 --output out.vti"};
  for (const std::string& run : runs) {
    INFO(run);
    const bool converts = holds(run, "--steps");
    const std::string words = "heat-reproducible --json " + run + (converts ? "" : " --steps 60");
    const std::string path = run.substr(run.rfind(' ') + 1);
    succeed(words);
    const std::string alone = read_file(path) + read_file("film.png");
    std::filesystem::remove(path);
    if (holds(run, "film")) std::filesystem::remove("film.png");

    const Outcome outcome = launch(4, words);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(count_of(outcome.out, "\n") == 1);
    CHECK(number_in(outcome.out, {"ranks"}) == (converts ? 1 : 4));
    CHECK(read_file(path) + read_file("film.png") == alone);
  }
  CHECK(count_of(launch(2, "heat --help").out, "Examples:") == 1);
}

TEST_CASE("a checkpoint goes from any count of ranks to any other") {
  const ScratchFolder folder;
  const std::string heat = "heat-reproducible --size 50x40 --output out.npy --steps ";
  const std::string kept = " --checkpoint run.state --checkpoint-every 7";
  succeed(heat + "50");
  const std::string unbroken = read_file("out.npy");
  REQUIRE(launch(3, heat + "10" + kept).status == 0);
  succeed(heat + "30 --resume" + kept);
  CHECK(launch(2, heat + "50 --resume" + kept).out.starts_with("2 ranks of "));
  CHECK(read_file("out.npy") == unbroken);
}

TEST_CASE("an error ends every rank, with one message") {
  const ScratchFolder folder;
  for (const std::string words : {"--stpes 3", "--input absent.npy",
                                  "--size 9x9 --output absent/out.png", "--size 9x9 --watch"}) {
    const Outcome outcome = launch(3, "heat " + words);
    INFO(words, " printed ", outcome.err);
    CHECK(outcome.status != 0);
    CHECK(count_of(outcome.err, "pskel-heat: ") == 1);
  }
}
