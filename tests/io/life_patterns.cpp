// Patterns that people saved, with the populations that Golly finds for them.
#include <algorithm>
#include <fstream>
#include <sstream>

#include "life/pattern_files.hpp"
#include "support/harness.hpp"

using namespace life;
using namespace test;

namespace {

// A plain loop. It leaves the board's rim dead.
Board next_generation(const Board& board, Rule rule) {
  const int width = board.width();
  Board next(width, board.height());
  const std::uint8_t* const cells = board.data();
  std::uint8_t* const next_cells = next.data();
  for (int y = 1; y + 1 < board.height(); ++y) {
    for (int at = y * width + 1; at + 1 < (y + 1) * width; ++at) {
      int neighbours = -cells[at];
      for (const int middle : {at - width, at, at + width}) {
        neighbours += cells[middle - 1] + cells[middle] + cells[middle + 1];
      }
      next_cells[at] = (cells[at] == 1 ? rule.survival : rule.birth) >> neighbours & 1;
    }
  }
  return next;
}

}  // namespace

TEST_SUITE_BEGIN("outside patterns");

TEST_CASE("every sample pattern has its populations") {
  const auto data = data_folder("life");
  if (!data) return;
  std::ifstream table(*data / "populations.tsv");
  std::string line;
  std::getline(table, line);
  int files = 0;
  for (; std::getline(table, line); ++files) {
    INFO(line);
    std::istringstream row(line);
    std::string name;
    std::string written_rule;
    std::getline(std::getline(row, name, '\t'), written_rule, '\t');
    const Pattern pattern = load_pattern(*data / name);
    const Rule rule = pattern.rule.value_or(Rule{});
    CHECK((rule == (written_rule.empty() ? Rule{} : parse_rule(written_rule))));
    CHECK((parse_pattern(print_rle(pattern)) == pattern));

    constexpr int margins = 2 * 102;  // Nothing moves more than a cell in a generation.
    Board board = centre_on_board(pattern, pattern.width + margins, pattern.height + margins);
    int generation = 0;
    for (const int counted : {0, 1, 30, 100}) {
      for (; generation < counted; ++generation) board = next_generation(board, rule);
      int population = -1;
      row >> population;
      CHECK(std::ranges::count(board, 1) == population);
    }
  }
  CHECK(files == 49);
}
