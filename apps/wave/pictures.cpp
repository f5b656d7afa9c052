#include "wave/pictures.hpp"

#include <algorithm>
#include <cmath>

namespace wave {
namespace {

using Plane = pskel::Array<float, 2>;

// What gets full colour. The strongest hundredth goes beyond it, so that faint echoes show.
double full_scale(const Plane& pressures) {
  std::vector<float> sizes;
  for (const float pressure : pressures) {
    if (std::isfinite(pressure)) sizes.push_back(std::abs(pressure));
  }
  if (sizes.empty()) return 1;
  const auto strong = sizes.begin() + std::ssize(sizes) * 99 / 100;
  std::ranges::nth_element(sizes, strong);
  return std::max({double{*strong}, std::ranges::max(sizes) / 30.0, 1e-30});
}

pskel::Rgb8 over(pskel::Rgb8 ground, double pressure) {
  const pskel::Rgb8 colour = pressure > 0 ? pskel::Rgb8{255, 170, 40} : pskel::Rgb8{40, 170, 255};
  return app::blend(ground, colour, std::pow(std::abs(pressure), 0.7));
}

// With no step taken, it has one row of zeros.
Plane table_of(const Traces& traces) {
  Plane table(traces.size(), std::max<std::size_t>(traces.front().size(), 1));
  for (int probe = 0; probe < table.width(); ++probe) {
    for (std::size_t step = 0; step < traces[probe].size(); ++step)
      table(probe, step) = traces[probe][step].now;
  }
  return table;
}

app::Picture paint_seismogram(const Plane& table) {
  const double scale = full_scale(table);
  app::Picture picture(960, 720);
  for (std::int64_t y = 0; y < picture.height(); ++y) {
    for (std::int64_t x = 0; x < picture.width(); ++x) {
      const float pressure =
          table(x * table.width() / picture.width(), y * table.height() / picture.height());
      picture(x, y) = over({14, 14, 22}, 4 * pressure / scale);
    }
  }
  return picture;
}

}  // namespace

app::Picture paint(const Survey& survey, std::span<const Pressure> padded_cells) {
  const bool is_flat = survey.size.rank == 2;
  const auto place_of = [&](int x, int down) {
    return is_flat ? app::Place{x, down} : app::Place{x, survey.source.y, down};
  };
  Plane pressures(survey.size.width, is_flat ? survey.size.height : survey.size.depth);
  for (int down = 0; down < pressures.height(); ++down) {
    const Pressure* const row = &padded_cells[survey.padded_index(place_of(0, down))];
    for (int x = 0; x < pressures.width(); ++x) pressures(x, down) = row[x].now;
  }

  const double scale = full_scale(pressures);
  app::Picture picture(pressures.width(), pressures.height());
  for (int down = 0; down < picture.height(); ++down) {
    for (int x = 0; x < picture.width(); ++x) {
      const app::Place place = place_of(x, down);
      const double speed = (survey.speeds(place.x, place.y, place.z) - survey.slowest) /
                           std::max(survey.fastest - survey.slowest, 1e-30);
      picture(x, down) =
          over(app::blend({10, 10, 18}, {104, 100, 104}, speed), pressures(x, down) / scale);
    }
  }
  return picture;
}

app::Output seismogram_output(const std::string& path, const Traces& traces) {
  if (app::is_picture_path(path))
    return app::numbers_output(path, [&] { return paint_seismogram(table_of(traces)); });
  return app::numbers_output(path, [&] { return table_of(traces); });
}

}  // namespace wave
