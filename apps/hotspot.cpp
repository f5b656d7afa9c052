// Rodinia's Hotspot: the temperature of a chip, heated by its circuits and cooled by the air.
#include <pskel/pskel.hpp>

#include "support/columns.hpp"
#include "support/command_line.hpp"

namespace {

struct Hotspot {
  float step_over_capacity;
  float to_neighbour;  // The conductances of one cell.
  float to_air;
  float air = 80;

  PSKEL_FN float operator()(pskel::Neighbours<float, 2> t,
                            pskel::Neighbours<float, 2> power) const {
    const float sideways = (t(0, -1) + t(0, 1) - 2 * t(0, 0)) + (t(1, 0) + t(-1, 0) - 2 * t(0, 0));
    return t(0, 0) +
           step_over_capacity * (power(0, 0) + to_neighbour * sideways + to_air * (air - t(0, 0)));
  }
};

// Rodinia's chip of silicon, 16 mm square, cut into `side` by `side` cells.
Hotspot chip(int side) {
  constexpr int finest_stable_side = 1385;
  if (side > finest_stable_side) {
    throw pskel::Error("the model's time step is unstable on a grid of " + std::to_string(side) +
                       " cells a side: the limit is " + std::to_string(finest_stable_side));
  }
  constexpr double thickness = 0.0005;
  constexpr double conductivity = 100;
  constexpr double capacity_per_area = 0.5 * 1.75e6 * thickness;
  constexpr double time_step = 0.001 * capacity_per_area / 3e6;
  const double area = (0.016 / side) * (0.016 / side);
  return {static_cast<float>(time_step / (capacity_per_area * area)),
          static_cast<float>(2 * conductivity * thickness),
          static_cast<float>(conductivity * area / thickness)};
}

}  // namespace

int main(int argc, char** argv) {
  std::string temperature_file;
  std::string power_file;
  std::int64_t steps = 10000;
  std::string output = "hotspot.png";
  pskel::RunOptions options;

  app::CommandLine flags("pskel-hotspot", "Finds a chip's temperature, by Rodinia's Hotspot model.",
                         "--temperature temp_512 --power power_512 --steps 2 --output chip.npy");
  flags.add_text("--temperature", "FILE", temperature_file,
                 "The first temperatures of a square grid: one number a line, or any grid file");
  flags.add_text("--power", "FILE", power_file, "Each cell's power, in the same form");
  flags.require("--temperature");
  flags.require("--power");
  flags.add_count("--steps", steps, "How many steps to take");
  flags.add_text("--output", "FILE", output,
                 "The last temperatures, as .npy, .png, .csv, .vti and so on");
  flags.add_run_options(options);

  return flags.run(argc, argv, [&] {
    pskel::check_save_path(output);
    const pskel::Array<float, 2> temperature = app::load_square(temperature_file);
    const pskel::Array<float, 2> power = app::load_square(power_file);
    if (power.size() != temperature.size()) {
      throw pskel::Error("'" + temperature_file + "' has " + std::to_string(temperature.size()) +
                         " cells, but '" + power_file + "' has " + std::to_string(power.size()));
    }
    const pskel::Stencil hotspot(pskel::star<2, 1>, pskel::edge::clamp, chip(power.width()), power);

    const pskel::Report report = hotspot.run(temperature, steps, options);
    pskel::save(output, temperature);
    std::cout << report << "\nwrote " << output << '\n';
  });
}
