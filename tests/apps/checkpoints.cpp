// --checkpoint and --resume.
#include "apps/victim.hpp"

using namespace pskel;
using namespace test;

namespace {

// Checkpoints that the first release wrote at step 4, from the grid.txt beside them.
const std::filesystem::path first_checkpoints =
    std::filesystem::absolute(__FILE__).parent_path() / "version-1";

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
    succeed(run + flags + "whole.npy --steps 20 --overwrite");
    const std::string traces = holds(run, "shot") ? read_file("shot.npy") : "";
    succeed(run + flags + "part.npy --steps 9 --overwrite");
    CHECK(number_in(succeed(run + flags + "rest.npy --steps 20 --resume"), {"steps"}) == 11);
    CHECK(read_file("rest.npy") == read_file("whole.npy"));
    CHECK(read_file("part.npy") != read_file("whole.npy"));
    CHECK(saved_step("run.state") == 20);
    if (holds(run, "shot")) CHECK(read_file("shot.npy") == traces);
  }
}

TEST_CASE("the same command again leaves the film of an unbroken run") {
  for (const std::string run : {"gray-scott --size 90x50", "heat --size 40x30", "hotspot",
                                "life --size 70x70", "cavity --size 16", "wave --size 30x20"}) {
    INFO(run);
    const ScratchFolder folder;
    const std::string words = run + " --steps 6 --checkpoint s --animate f.png --frames 3";
    succeed(words);
    const std::string film = read_file("f.png");
    CHECK(count_of(film, "fcTL") == 3);
    succeed(words + " --resume");
    CHECK(read_file("f.png") == film);
  }
}

TEST_CASE("a run that is taken further loses no frame of its film") {
  const ScratchFolder folder;
  const std::string heat = "heat-reproducible --size 40x30 --animate f.png ";
  succeed(heat + "--steps 60 --frames 4");
  const std::string unbroken = read_file("f.png");
  succeed(heat + "--steps 30 --frames 4 --checkpoint s");
  succeed(heat + "--steps 60 --frames 4 --checkpoint s --resume");
  CHECK(read_file("f.png") == unbroken);

  // Steps 0, 20 and 40 stay, since 35 was never taken. Step 70 is new.
  succeed(heat + "--steps 70 --frames 3 --checkpoint s --resume");
  const std::string film = read_file("f.png");
  CHECK(count_of(film, "fcTL") == 4);

  check_refusal(heat + "--checkpoint s --resume --zoom 2", "began with --zoom 1");
  succeed("heat --size 40x30 --steps 5 --checkpoint s --overwrite");
  check_refusal(heat + "--checkpoint s --resume", "the earlier frames of 'f.png' would be lost");
  CHECK(read_file("f.png") == film);
  succeed("heat --size 40x30 --steps 9 --checkpoint s --resume --animate rest.png");
  CHECK(count_of(read_file("rest.png"), "fcTL") == 5);
}

TEST_CASE("the first release's checkpoints go on, in the floats that they began in") {
  const ScratchFolder folder;
  std::filesystem::copy(first_checkpoints, ".");
  for (const std::string run :
       {"heat --input grid.txt", "hotspot --temperature grid.txt --power grid.txt",
        "gray-scott --input grid.txt",
        "wave --input grid.txt --boundary clamp --seismogram s.npy"}) {
    INFO(run);
    const std::string name = run.substr(0, run.find(' '));
    const std::string words = run + " --steps 9 --json --output out.npy";
    const std::string resume = " --resume --checkpoint " + name + ".state";
    const char* const result = name == "wave" ? "s.npy" : "out.npy";
    succeed(words);
    const Array<double, 2> whole = load<double, 2>(result);
    const double greatest = std::max(std::ranges::max(whole), -std::ranges::min(whole));
    CHECK(number_in(succeed(words + resume), {"steps"}) == 5);
    CHECK(largest_difference(load<double, 2>(result), whole) < 1e-5 * greatest);
    CHECK(inspect("out.npy").holds<float>());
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
    const Victim victim(resumed + "--steps 999999999999");
    if (kills % 7 != 0) victim.stop_when([&] { return saved_step("run.state") > before; });
    victim.go_on();
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 20'000));
    if (kills % 7 == 3) victim.stop_when([&] { return victim.is_saving(); });
    after_a_checkpoint += saved_step("run.state") > 0 ? 1 : 0;
  }
  CHECK(after_a_checkpoint >= 15);

  const std::string steps = "--steps " + std::to_string(saved_step("run.state") + 50);
  CHECK(holds(succeed(resumed + steps + " --output broken.npy"), ": 50 steps in"));
  succeed(heat + steps + " --output unbroken.npy");
  CHECK(read_file("broken.npy") == read_file("unbroken.npy"));
  std::filesystem::remove("out.txt");
  CHECK(folder.entries() == 3);  // No kill has left a draft.
}
