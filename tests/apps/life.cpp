#include <fstream>
#include <sstream>

#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

namespace {

std::string in_quotes(const std::filesystem::path& path) {
  return '\'' + path.string().append("'");
}

double population_after(std::int64_t steps, const std::string& words) {
  return number_in(
      succeed("life " + words + " --json --output out.rle --steps " + std::to_string(steps)),
      {"population"});
}

}  // namespace

TEST_SUITE_BEGIN("apps");

TEST_CASE("pskel-life takes the rule from the flag, the file or Conway") {
  const ScratchFolder folder;
  write_file("pair.rle", "x = 2, y = 1, rule = B2/S\n2o!");
  write_file("pair.cells", "OO\n");
  CHECK(population_after(1, "pair.cells --size 8x8") == 0);
  CHECK(population_after(1, "pair.rle --size 8x8") == 4);
  CHECK(population_after(1, "pair.rle --size 8x8 --rule B2/S1") == 6);
  CHECK(holds(read_file("out.rle"), "rule = B2/S1"));
  CHECK(population_after(1, "pair.rle --size 8x8 --rule B0/S") == 64 - 12);
  CHECK(population_after(1, "pair.cells --size 8x8 --boundary constant=1") == 24);
}

TEST_CASE("a glider goes round a torus, and its old trail stays dead") {
  const ScratchFolder folder;
  write_file("glider.txt", ".O\n..O\nOOO\n");
  succeed("life glider.txt --size 80x80 --steps 0 --output before.rle");
  CHECK(population_after(320, "before.rle --size 80x80 --boundary periodic") == 5);
  CHECK(read_file("out.rle") == read_file("before.rle"));
}

TEST_CASE("pskel-life reads back each kind of file that it writes") {
  const ScratchFolder folder;
  succeed("life --size 90x70 --steps 20 --output direct.rle");
  for (const std::string name : {"half.rle", "half.png", "half.npy", "half.txt", "half.pgm"}) {
    INFO(name);
    succeed("life --size 90x70 --steps 10 --output " + name);
    CHECK(population_after(10, name + " --size 90x70") > 0);
    CHECK(read_file("out.rle") == read_file("direct.rle"));
  }
}

TEST_CASE("pskel-life refuses bad input in one line") {
  const ScratchFolder folder;
  write_file("row.cells", "OOOOO\n");
  write_file("words.txt", "hello\n1 x\n");
  check_refusal("life row.cells --size 4x4", "does not fit a board of 4x4");
  check_refusal("life row.cells --rule B9/S", "B9/S");
  check_refusal("life row.cells --boundary constant=2", "0, for dead, or 1");
  check_refusal("life words.txt", "as a pattern, cannot load 'words.txt': line 1");
  check_refusal("life absent.rle", "cannot load 'absent.rle'");
  check_refusal("life --steps 999999999999 --output absent/out.rle", "cannot save");
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("slow apps");

TEST_CASE("every sample pattern has Golly's populations") {
  const auto data = data_folder("life");
  if (!data) return;
  const ScratchFolder folder;
  std::ifstream table(*data / "populations.tsv");
  std::string line;
  std::getline(table, line);
  int patterns = 0;
  for (; std::getline(table, line); ++patterns) {
    const std::size_t name_end = line.find('\t');
    const std::string words = in_quotes(*data / line.substr(0, name_end)) + " --size 512x512";
    std::istringstream populations(line.substr(line.find('\t', name_end + 1)));
    const bool is_skipped = is_left_to_cpu();
    for (const int steps : {0, 1, 30, 100}) {
      double expected = -1;
      populations >> expected;
      if (is_skipped || (device() == Device::cuda && steps < 100)) continue;
      INFO(line);
      CHECK(population_after(steps, words) == expected);
    }
  }
  CHECK(patterns == 49);
}

TEST_CASE("Life's published facts hold") {
  const auto data = data_folder("life");
  if (!data) return;
  const ScratchFolder folder;
  const auto file = [&](const char* name) { return in_quotes(*data / name); };
  CHECK(population_after(1103, file("rpentomino.rle") + " --size 640x640") == 116);
  CHECK(population_after(5206, file("acorn.rle") + " --size 2560x2560") == 633);
  CHECK(population_after(129, file("diehard.rle")) > 0);
  CHECK(population_after(130, file("diehard.rle")) == 0);
  for (const int periods : {1, 2, 10})
    CHECK(population_after(30 * periods, file("gosperglidergun.rle")) == 36 + 5 * periods);
}
