// Heat spreads through a rod, a plate or a block: at each step, every cell moves towards its
// neighbours.
#include <optional>
#include <pskel/pskel.hpp>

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
         (is_flat || !app::is_picture_path(settings.output));
}

template <int Rank>
void simulate(const Problem& problem, const app::Settings& settings) {
  const double alpha = problem.alpha.value_or(0.4 / Rank);
  app::require_stable("--alpha", alpha, 0, 0.5 / Rank, "in " + std::to_string(Rank) + "D");
  const pskel::Stencil heat(pskel::star<Rank, 1>,
                            app::parse_edges(settings.boundary).boundary<float, Rank>(),
                            Diffuse{static_cast<float>(alpha)});

  const bool converts = is_conversion(problem, settings);
  pskel::Array<float, Rank> grid;
  if (!problem.input) {
    grid = app::make_grid<float, Rank>(problem.size);
    pskel::generate(grid, heat::Sunflower(problem.size), settings.options);
  } else if (!converts) {
    grid = pskel::load<float, Rank>(*problem.input);
  }

  // Frames keep the first one's colours, so that the cooling shows.
  std::optional<pskel::ColourRange> range;
  const auto frame = [&] {
    const std::span<const float> cells = std::as_const(grid).span();
    if (!range) range = app::range_of(cells);
    return app::paint_grid(cells, problem.size, *range);
  };
  const auto picture = [&] { return app::paint_grid(grid); };
  app::drive(
      {.step = [&] { return grid.step(); },
       .advance = [&](std::int64_t steps) { return heat.run(grid, steps, settings.options); },
       .picture = frame,
       .outputs = {converts ? app::converted_output(problem.input.value_or(""), settings.output)
                            : app::main_output(settings, picture, [&] { return grid; })}},
      settings);
}

}  // namespace

int main(int argc, char** argv) {
  std::string input;
  std::string size = "3840x2160";
  double alpha = 0;
  app::Settings settings{.steps = 3000, .boundary = "clamp", .output = "heat.png"};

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

  return flags.run(argc, argv, [&] {
    Problem problem{flags.has("--input") ? app::inspect_size(input) : app::parse_size(size, 1, 3)};
    if (flags.has("--input")) problem.input = input;
    if (flags.has("--alpha")) problem.alpha = alpha;
    if (problem.size.rank == 1) simulate<1>(problem, settings);
    if (problem.size.rank == 2) simulate<2>(problem, settings);
    if (problem.size.rank == 3) simulate<3>(problem, settings);
  });
}
