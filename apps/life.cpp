// Conway's Life, and every rule like it: a cell's fate depends on how many neighbours live.
#include <pskel/pskel.hpp>

#include "life/boards.hpp"
#include "support/driver.hpp"
#include "support/values.hpp"

namespace {

// 1 is alive. A dead cell counts on from there, for the picture's trails, until it wraps to 0.
struct Generation {
  life::Rule rule;  // Bit n of each set stands for n live neighbours.

  PSKEL_FN std::uint8_t operator()(pskel::Neighbours<std::uint8_t, 2> u) const {
    const auto lives = [&](int dx, int dy) { return u(dx, dy) == 1 ? 1 : 0; };
    const auto row = [&](int dy) { return lives(-1, dy) + lives(0, dy) + lives(1, dy); };
    const int neighbours = row(-1) + lives(-1, 0) + lives(1, 0) + row(1);
    const int fates = lives(0, 0) ? rule.survival : rule.birth;
    const int faded = u(0, 0) == 0 ? 0 : u(0, 0) + 1;
    return static_cast<std::uint8_t>(fates >> neighbours & 1 ? 1 : faded);
  }
};

}  // namespace

int main(int argc, char** argv) {
  std::string file;
  std::string size;
  std::string rule_name;
  app::Settings settings{.steps = 1000, .boundary = "constant", .output = "life.png"};

  app::CommandLine flags("pskel-life", "Plays Conway's Life, or any rule like it.",
                         "gun.rle --size 120x80 --steps 300 --frames 301 --watch\n"
                         "acorn.cells --size 2560x2560 --steps 5206 --json --output ash.rle\n"
                         "--rule B36/S23 --boundary periodic --animate highlife.png");
  flags.add_text("file", "FILE", file,
                 "RLE, .cells, Life 1.05 or 1.06; or a grid, whose bright cells live");
  flags.add_text("--size", "WxH", size, "The board; by default it leaves room around the pattern");
  flags.add_text("--rule", "RULE", rule_name, "Such as B36/S23; by default the file's, or B3/S23");
  app::add_shared_flags(flags, settings, "The last board: a picture, .rle, or ones and zeros");
  app::add_checkpoint_flags(flags, settings);

  return flags.run(argc, argv, [&] {
    const life::Pattern pattern =
        flags.has("file") ? life::load_any_pattern(file) : life::built_in_pattern();
    const life::Rule rule =
        flags.has("--rule") ? life::parse_rule(rule_name) : pattern.rule.value_or(life::Rule{});
    app::Size extents = flags.has("file") ? life::room_for(pattern) : app::Size{480, 270};
    if (flags.has("--size")) extents = app::parse_size(size, 2, 2);
    if (!flags.has("file") && !flags.has("--size") && !flags.has("--zoom")) settings.zoom = 2;
    const life::Board board = life::centre_on_board(pattern, extents.width, extents.height);

    const app::Edges edges = app::parse_edges(settings.boundary);
    if (edges.constant && *edges.constant != 0 && *edges.constant != 1) {
      throw pskel::Error("the cells beyond the board must be 0, for dead, or 1, for alive");
    }
    const pskel::Stencil game(pskel::box<2, 1>, edges.boundary<std::uint8_t, 2>(),
                              Generation{rule});

    const auto parameters = [&] {
      return app::Facts()
          .add_text("pattern", app::fingerprint(board))
          .add_text("rule", to_string(rule))
          .add_text("boundary", settings.boundary);
    };
    app::drive(
        {.step = [&] { return board.step(); },
         .advance = [&](std::int64_t steps) { return game.run(board, steps, settings.options); },
         .picture = [&] { return life::paint(board); },
         .inputs = {file},
         .outputs = {life::board_output(board, rule, settings)},
         .facts = [&] { return life::facts_of(board, rule); },
         .state = app::state_of(board, parameters)},
        settings);
  });
}
