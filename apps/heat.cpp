// Heat spreads through a rod, a plate or a block: at each step, every cell moves towards its
// neighbours.
#include <optional>
#include <pskel/pskel.hpp>

#include "heat/on_ranks.hpp"
#include "heat/sunflower.hpp"
#include "support/cell_types.hpp"
#include "support/driver.hpp"
#include "support/values.hpp"

namespace {

struct Diffuse {
  float alpha;

  PSKEL_FN float operator()(pskel::Neighbours<float, 1> u) const {
    return u(0) + alpha * (u(-1) + u(1) - 2 * u(0));
  }

  PSKEL_FN float operator()(pskel::Neighbours<float, 2> u) const {
    return u(0, 0) + alpha * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0));
  }

  PSKEL_FN float operator()(pskel::Neighbours<float, 3> u) const {
    const float around =
        u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1);
    return u(0, 0, 0) + alpha * (around - 6 * u(0, 0, 0));
  }
};

struct Problem {
  app::Size size;
  std::optional<std::string> input;
  std::optional<double> alpha;
};

// With no step to take and nothing to draw, the cells need not pass through floats.
bool is_conversion(const Problem& problem, const app::Settings& settings) {
  const bool is_flat = problem.size.rank == 2 && settings.zoom == 1;
  return problem.input && settings.steps == 0 && settings.animation.empty() && !settings.watch &&
         settings.checkpoint.empty() && (is_flat || !app::is_picture_path(settings.output));
}

app::Facts parameters_of(const Problem& problem, double alpha, const app::Settings& settings) {
  const auto [width, height, depth, rank] = problem.size;
  return app::Facts()
      .add_text("app", "heat")
      .add_text("start", problem.input ? app::file_fingerprint(*problem.input) : "sunflower")
      .add_count("width", width)
      .add_count("height", height)
      .add_count("depth", depth)
      .add_number("alpha", alpha)
      .add_text("boundary", settings.boundary);
}

// `Home` says whether one process holds the grid, or several.
template <class Home>
void simulate(const Problem& problem, const app::Settings& settings) {
  constexpr int rank = Home::Grid::rank;
  const double alpha = problem.alpha.value_or(0.4 / rank);
  app::require_stable("--alpha", alpha, 0, 0.5 / rank, "in " + std::to_string(rank) + "D");
  const pskel::Stencil heat(pskel::star<rank, 1>,
                            app::parse_edges(settings.boundary).boundary<float, rank>(),
                            Diffuse{static_cast<float>(alpha)});

  const bool converts = is_conversion(problem, settings);
  const typename Home::Grid grid = converts        ? Home::make({0})
                                   : problem.input ? Home::load(*problem.input)
                                                   : Home::make(problem.size);
  if (!problem.input) pskel::generate(grid, heat::Sunflower(problem.size), settings.options);

  // Frames keep the first one's colours, so that the cooling shows.
  std::optional<pskel::ColourRange> range;
  const auto paint = [&](std::optional<pskel::ColourRange>& colours) {
    const pskel::Array<float, rank> whole = Home::whole(grid);
    if (whole.empty()) return app::Picture();
    if (!colours) colours = app::range_of(whole.span());
    return app::paint_grid(whole.span(), problem.size, *colours);
  };
  const auto picture = [&] {
    std::optional<pskel::ColourRange> own;
    return paint(own);
  };
  app::drive(
      {.step = [&] { return grid.step(); },
       .advance = [&](std::int64_t steps) { return heat.run(grid, steps, settings.options); },
       .picture = [&] { return paint(range); },
       .outputs = {converts ? app::converted_output(problem.input.value_or(""), settings.output)
                            : app::main_output(settings, picture, [&] { return grid; })},
       .state = Home::state_of(grid, [&] { return parameters_of(problem, alpha, settings); })},
      settings);
}

template <int Rank>
void solve(const Problem& problem, app::Settings settings) {
  if (settings.ranks.count > 1 && !is_conversion(problem, settings)) {
    simulate<heat::Shared<Rank>>(problem, settings);
  } else if (settings.ranks.is_first) {
    settings.ranks = {};
    simulate<heat::Alone<Rank>>(problem, settings);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const heat::Launch launch;
  std::string input;
  std::string size = "3840x2160";
  double alpha = 0;
  app::Settings settings{.steps = 3000, .boundary = "clamp", .output = "heat.png"};
  settings.ranks = launch.ranks;

  app::CommandLine flags("pskel-heat", "Spreads heat through a rod, a plate or a block.",
                         "--size 320x180 --steps 300 --watch\n"
                         "--size 200x200x200 --steps 50 --output block.vti\n"
                         "--input photo.png --steps 50 --boundary periodic --output soft.png\n"
                         "--input table.csv --steps 0 --output table.npy");
  flags.add_text("--input", "FILE", input, "The first temperatures: .npy, an image or a table");
  flags.add_text("--size", "W[xH[xD]]", size, "The size of the built-in scene");
  flags.exclude("--input", "--size");
  flags.add_number("--alpha", alpha,
                   "How fast heat spreads: up to 0.5 / rank; by default 0.4 / rank");
  app::add_shared_flags(flags, settings, "The last temperatures: a picture, .npy, .csv or .vti");
  app::add_checkpoint_flags(flags, settings);

  return flags.run(
      argc, argv,
      [&] {
        Problem problem{flags.has("--input") ? app::inspect_size(input)
                                             : app::parse_size(size, 1, 3)};
        if (flags.has("--input")) problem.input = input;
        if (flags.has("--alpha")) problem.alpha = alpha;
        if (problem.size.rank == 1) solve<1>(problem, settings);
        if (problem.size.rank == 2) solve<2>(problem, settings);
        if (problem.size.rank == 3) solve<3>(problem, settings);
      },
      launch.ranks);
}
