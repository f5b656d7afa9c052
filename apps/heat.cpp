// Heat spreads through a plate: at each step, every cell moves towards its four neighbours.
#include <algorithm>
#include <cmath>
#include <pskel/pskel.hpp>

#include "support/command_line.hpp"
#include "support/values.hpp"

namespace {

struct Diffuse {
  float alpha;

  PSKEL_FN float operator()(pskel::Neighbours<float, 2> u) const {
    return u(0, 0) + alpha * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0));
  }
};

void add_disc(pskel::Array<float, 2>& plate, double centre_x, double centre_y, double radius) {
  const auto first = [&](double centre) {
    return static_cast<int>(std::max(0.0, centre - radius));
  };
  for (int y = first(centre_y); y < plate.height() && y <= centre_y + radius; ++y) {
    for (int x = first(centre_x); x < plate.width() && x <= centre_x + radius; ++x) {
      if (std::hypot(x - centre_x, y - centre_y) <= radius) plate(x, y) = 500;
    }
  }
}

// Hot discs on a plate at room temperature, set like a sunflower's seeds. The small ones fade
// first.
pskel::Array<float, 2> scene(app::Size size) {
  constexpr int discs = 130;
  constexpr double golden_angle = 2.399963;
  pskel::Array<float, 2> plate(size.width, size.height);
  plate.fill(20);
  const double reach = std::hypot(size.width, size.height) / 2;
  for (int disc = 0; disc < discs; ++disc) {
    const double out = std::sqrt((disc + 0.5) / discs);
    add_disc(plate, size.width / 2.0 + reach * out * std::cos(disc * golden_angle),
             size.height / 2.0 + reach * out * std::sin(disc * golden_angle),
             reach * 0.068 * (1 - 0.8 * out));
  }
  return plate;
}

}  // namespace

int main(int argc, char** argv) {
  std::string input;
  std::string size = "3840x2160";
  std::int64_t steps = 3000;
  double alpha = 0.2;
  std::string boundary = "clamp";
  std::string output = "heat.png";
  pskel::RunOptions options;

  app::CommandLine flags("pskel-heat", "Spreads heat through a plate.",
                         "--input photo.png --steps 50 --boundary periodic --output soft.png");
  flags.add_text("--input", "FILE", input, "The first temperatures, as .npy or .png");
  flags.add_text("--size", "WxH", size, "The size of the built-in scene");
  flags.exclude("--input", "--size");
  flags.add_count("--steps", steps, "How many steps to take");
  flags.add_number("--alpha", alpha, "How fast heat spreads, from 0 to 0.25");
  flags.add_text("--boundary", "NAME", boundary,
                 "clamp, periodic, reflect, mirror, fixed, constant (0) or constant=V");
  flags.add_text("--output", "FILE", output, "The last temperatures, as .npy or .png");
  flags.add_run_options(options);

  return flags.run(argc, argv, [&] {
    if (alpha < 0 || alpha > 0.25) throw pskel::Error("--alpha is stable only from 0 to 0.25");
    const pskel::Stencil heat(pskel::star<2, 1>, app::parse_boundary(boundary),
                              Diffuse{static_cast<float>(alpha)});
    pskel::check_save_path(output);
    const pskel::Array<float, 2> plate =
        flags.has("--input") ? pskel::load<float, 2>(input) : scene(app::parse_size(size));

    const pskel::Report report = heat.run(plate, steps, options);
    pskel::save(output, plate);
    std::cout << report << "\nwrote " << output << '\n';
  });
}
