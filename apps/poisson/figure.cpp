#include "poisson/figure.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "support/drawing.hpp"
#include "support/lettering.hpp"

namespace poisson {
namespace {

using app::Picture, app::Spot, pskel::Rgb8;

constexpr std::array<Rgb8, 3> colours{{{90, 180, 255}, {255, 160, 60}, {130, 230, 130}}};
constexpr Rgb8 ink{215, 215, 225};
constexpr Rgb8 ruling{62, 62, 76};

std::string power_of_ten(int exponent) {
  if (exponent >= 0 && exponent < 5) return std::to_string(std::lround(std::pow(10, exponent)));
  return std::string("1E").append(std::to_string(exponent));
}

void draw_answers(Picture& picture, const Race& race) {
  constexpr int side = 380;
  constexpr int top = 66;
  constexpr int bands = 14;
  const auto [low, high] = std::ranges::minmax(race.methods().back().u);
  const double span = high > low ? high - low : 1;
  for (int index = 0; index < std::ssize(race.methods()); ++index) {
    const Method& method = race.methods()[index];
    const int left = 35 + index * (side + 35);
    Grid levels = app::resample(method.u, side);
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        const double fraction = (levels(x, y) - low) / span;
        picture(left + x, top + y) = app::shade(0.08 + 0.9 * fraction);
        levels(x, y) = bands * fraction + 0.5;
      }
    }
    app::draw_contours(picture, {left, top}, levels, {255, 255, 255}, 0.45);
    std::string title = method.name + ' ' + std::to_string(method.step) + " steps";
    for (char& letter : title) letter = static_cast<char>(std::toupper(letter));
    app::draw_label(picture, {left + side / 2.0, top / 2.0 + 3}, title, 3, colours.at(index));
  }
}

// Both axes are logarithmic.
void draw_chart(Picture& picture, const Race& race, std::int64_t last_step) {
  static constexpr Spot corner{130, 506};
  static constexpr Spot size{1115, 244};
  const double decades_across = std::log10(std::max<std::int64_t>(last_step, 10));
  const double decades_down = std::ceil(-std::log10(std::clamp(race.tolerance(), 1e-16, 0.1)));
  const auto spot_of = [&](double step, double residual) {
    const double down = (1 - std::log10(residual)) / (1 + decades_down);
    return Spot{corner.x + size.x * std::log10(step) / decades_across,
                corner.y + size.y * (down > 0 ? std::min(down, 1.0) : 0)};
  };

  for (int decade = 0; decade <= decades_across; ++decade) {
    const double x = std::round(spot_of(std::pow(10, decade), 1).x);
    app::draw_line(picture, {x, corner.y}, {x, corner.y + size.y}, 1, ruling);
    app::draw_label(picture, {x, corner.y + size.y + 18}, power_of_ten(decade), 2, ink);
  }
  for (int decade = 0; decade <= decades_down; decade += 2) {
    const double y = std::round(spot_of(1, std::pow(10, -decade)).y);
    app::draw_line(picture, {corner.x, y}, {corner.x + size.x, y}, 1, ruling);
    app::draw_label(picture, {corner.x - 45, y}, power_of_ten(-decade), 2, ink);
  }
  app::draw_label(picture, {corner.x - 45, corner.y - 22}, "RESIDUAL", 2, ink);
  app::draw_label(picture, {corner.x + size.x / 2, corner.y + size.y + 36}, "STEPS", 2, ink);

  for (std::size_t index = 0; index < race.methods().size(); ++index) {
    const std::vector<Check>& checks = race.methods()[index].checks;
    const auto at = [&](std::size_t k) {
      return spot_of(static_cast<double>(checks[k].step), checks[k].residual);
    };
    for (std::size_t k = 2; k < checks.size(); ++k)
      app::draw_line(picture, at(k - 1), at(k), 4, colours.at(index));
  }
}

}  // namespace

Picture draw_figure(const Race& race, std::int64_t last_step) {
  Picture picture(1280, 808);
  picture.fill({24, 24, 32});
  draw_answers(picture, race);
  draw_chart(picture, race, last_step);
  return picture;
}

}  // namespace poisson
