// What every app has: help, JSON, pictures and animations.

#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

namespace {

const std::array<std::string, 8> small_runs{
    "heat --size 40x30",       "hotspot",           "life --size 70x70", "filter in.png",
    "gray-scott --size 30x20", "wave --size 30x20", "poisson --size 17", "cavity --size 16"};

Outcome run_python(const std::string& script) {
  write_file("script.py", script);
  return run_command("'" PSKEL_PYTHON "' script.py");
}

}  // namespace

TEST_SUITE_BEGIN("shared flags");

TEST_CASE("every app has help, a version, a report in JSON, a picture and an animation") {
  const ScratchFolder folder;
  save("in.png", noise<std::uint8_t>(20, 10));
  for (const std::string& run : small_runs) {
    const std::string name = run.substr(0, run.find(' '));
    INFO(name);
    CHECK(holds(run_app(name + " --help").out, "Examples:\n  pskel-" + name + ' '));
    CHECK(run_app(name + " --version").out.starts_with("pskel-" + name + ' '));

    const std::string json =
        succeed(run + " --steps 3 --threads 1 --json --animate film.png --frames 2");
    CHECK((json.starts_with("{\"steps\": 3, ") && json.ends_with("}\n") &&
           count_of(json, "\n") == 1));
    CHECK(holds(json, "\"device\": \"" + std::string(to_string(device()))));
    CHECK(number_in(json, {"cells_per_second"}) > 0);
    const Array<Rgb8, 2> picture = load<Rgb8, 2>(name + ".png");
    CHECK(std::ranges::count(picture, picture(0, 0)) < picture.size());
    CHECK(count_of(read_file("film.png"), "fcTL") == 2);
    CHECK(inspect("film.png").width() == picture.width());
  }
}

TEST_CASE("frames change no result, and there is at most one for each step") {
  const ScratchFolder folder;
  succeed("life --size 70x70 --steps 130 --output plain.rle");
  for (const auto& [wanted, taken] : {std::pair{1, 1}, {7, 7}, {999, 131}}) {
    succeed("life --size 70x70 --steps 130 --output filmed.rle --animate film.apng --frames " +
            std::to_string(wanted));
    CHECK(count_of(read_file("film.apng"), "fcTL") == taken);
    CHECK(read_file("filmed.rle") == read_file("plain.rle"));
  }
}

TEST_CASE("--zoom enlarges pictures, and no numbers") {
  const ScratchFolder folder;
  write_file("in.txt", "0 1\n1 0\n");
  succeed("heat --input in.txt --steps 0 --zoom 3");
  const Array<Rgb8, 2> picture = load<Rgb8, 2>("heat.png");
  const Array<Rgb8, 2> colours = paint(load<float, 2>("in.txt"));
  CHECK(picture.size() == 36);
  CHECK((picture(2, 2) == colours(0, 0) && picture(3, 0) == colours(1, 0)));
  succeed("heat --input in.txt --steps 1 --zoom 3 --output out.npy");
  CHECK(inspect("out.npy").width() == 2);
}

TEST_CASE("shared flags that cannot be met are refused before the run") {
  const ScratchFolder folder;
  const std::string endless = "heat --size 8x8 --steps 999999999999999 ";
  check_refusal(endless + "--animate film.gif", "must end in .png or .apng");
  check_refusal(endless + "--animate absent/film.png", "cannot save 'absent/film.png'");
  check_refusal(endless + "--animate film.png --output ./film.png", "two outputs");
  check_refusal(endless + "--frames 0", "--frames must be more than 0");
  check_refusal(endless + "--zoom 0", "--zoom must be more than 0");
  check_refusal(endless + "--watch", "--watch needs a terminal");
  check_refusal(endless + "--output heat.bmp", "the name must end in");
  check_refusal(endless + "--output ''", "--output needs the name of a file");
  CHECK(folder.entries() == 1);
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("apps in python");

TEST_CASE("Python reads the JSON, whatever a file is called") {
  const ScratchFolder folder;
  if (run_python("import json").status != 0) return skip("there is no Python");
  write_file("report.json",
             succeed("poisson --size 5 --json --output 'a\"b\\c\n\xC3\xA9\xFF\xED\xA0\x80.npy'"));
  const Outcome outcome = run_python(R"(import json
report = json.load(open("report.json", encoding="utf-8"))
print(ascii(report["output"]), report["residual"], report["sor"]["converged"]))");
  CHECK(outcome.out == "'a\"b\\\\c\\n\\xe9\\ufffd\\ufffd\\ufffd\\ufffd.npy' None True\n");
}

TEST_CASE("Pillow plays the animation, and each frame is the picture of its step") {
  const ScratchFolder folder;
  if (run_python("import PIL").status != 0) return skip("Python has no PIL");
  succeed("life --size 91x70 --steps 30 --frames 4 --animate film.png");
  for (const std::string step : {"0", "10", "20", "30"}) {
    succeed(std::string("life --size 91x70 --steps ")
                .append(step)
                .append(" --output ")
                .append(step)
                .append(".png"));
  }
  const Outcome outcome = run_python(R"(from PIL import Image, ImageSequence
Image.open("film.png").verify()
for number, frame in enumerate(ImageSequence.Iterator(Image.open("film.png"))):
  print(frame.tobytes() == Image.open(f"{10 * number}.png").tobytes(), frame.info["duration"]))");
  CHECK(outcome.err == "");
  CHECK(outcome.out == "True 50.0\nTrue 50.0\nTrue 50.0\nTrue 1000.0\n");
}
