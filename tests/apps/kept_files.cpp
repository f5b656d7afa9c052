// No app destroys a file unasked, or loses one output to another's failure.
#include "apps/victim.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("shared flags");

TEST_CASE("only --output may replace an input") {
  const ScratchFolder folder;
  Array<std::uint8_t, 2> cells = noise<std::uint8_t>(9, 9);
  for (std::uint8_t& cell : cells) cell |= 1;  // The wave takes no speed of 0.
  save("in.png", cells);
  save("other.png", cells);
  const std::string input = read_file("in.png");
  std::filesystem::create_directory("folder");
  std::filesystem::create_symlink("in.png", "soft.png");
  std::filesystem::create_hard_link("in.png", "hard.png");
  const std::string reason = "would destroy an input";

  for (const std::string run :
       {"heat --input ", "gray-scott --input ", "wave --input ", "poisson --input ", "life ",
        "filter ", "filter other.png --mask ", "hotspot --power other.png --temperature ",
        "hotspot --temperature other.png --power "}) {
    INFO(run);
    check_refusal(run + "in.png --animate in.png", reason);
    const std::string usual_output = run.substr(0, run.find(' ')) + ".png";
    write_file(usual_output, input);
    CHECK(holds(run_app(run + usual_output).err, reason));
    CHECK(read_file(usual_output) == input);
  }
  for (const std::string name : {"in.png", "folder/../in.png", "soft.png", "hard.png"}) {
    check_refusal("heat --input in.png --overwrite --checkpoint " + name, reason);
    check_refusal("heat --animate in.png --input " + name, reason);
  }
  check_refusal("wave --input in.png --seismogram in.png", reason);
  check_refusal("heat --input in.png --output in.png --animate in.png", "two outputs");
  std::filesystem::create_symlink("in.png", "a.traces");
  check_refusal("wave --input in.png --seismogram s.npy --checkpoint a --resume", reason);
  std::filesystem::create_symlink("in.png", "b.frames");
  check_refusal("heat --input in.png --checkpoint b --resume", reason);
  CHECK(read_file("in.png") == input);

  succeed("filter in.png --output ./in.png");
  CHECK(read_file("in.png") != input);
}

TEST_CASE("two outputs cannot be one file, even by a link to one that is not there yet") {
  const ScratchFolder folder;
  std::filesystem::create_symlink("out.npy", "link.npy");
  check_refusal("cavity --size 16 --output out.npy --profiles link.npy", "two outputs");
  std::filesystem::create_symlink("run.traces", "shot.npy");
  check_refusal("wave --size 9x9 --seismogram shot.npy --checkpoint run", "two outputs");
}

TEST_CASE("a checkpoint is replaced only with --overwrite") {
  const ScratchFolder folder;
  for (const std::string app : {"heat --size 9x9", "hotspot", "life", "gray-scott --size 9x9",
                                "cavity --size 10", "wave --size 9x9"}) {
    write_file("run.state", "precious");
    check_refusal(app + " --checkpoint run.state",
                  "add --resume to go on from the checkpoint, or --overwrite to replace it");
    CHECK(read_file("run.state") == "precious");
  }
  check_refusal("heat --checkpoint run.state --overwrite --resume", "excludes");
  succeed("heat --size 9x9 --steps 3 --checkpoint run.state --overwrite");
  CHECK(saved_step("run.state") == 3);
}

TEST_CASE("past a limit on the size of files, all that fits is saved, and the status says so") {
  const ScratchFolder folder;
  // The limit is 50 or 100 KB, by the shell. The cavity's cells take 576 KB, and its flow 128.
  const std::string cavity = "cavity --size 128 --steps 20 --checkpoint-every 5 --checkpoint ";
  succeed(cavity + "whole.state --output whole.npy --profiles whole.csv");
  const Outcome outcome = run_command("ulimit -f 100; '" PSKEL_APPS_FOLDER "'/pskel-" + cavity +
                                      "run.state --output flow.npy --profiles lines.csv --device " +
                                      std::string(to_string(device())));
  INFO(outcome.err);
  CHECK(outcome.status == 1);
  CHECK(count_of(outcome.err, "the run goes on, but cannot save 'run.state'") == 1);
  CHECK(holds(outcome.err, "pskel-cavity: cannot save 'run.state'"));
  CHECK(holds(outcome.err, "; cannot save 'flow.npy'"));
  CHECK((count_of(outcome.out, "wrote ") == 1 && holds(outcome.out, "wrote lines.csv")));
  CHECK(read_file("lines.csv") == read_file("whole.csv"));
  CHECK(folder.entries() == 4);
}

TEST_SUITE_END();
