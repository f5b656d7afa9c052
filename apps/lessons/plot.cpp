#include "lessons/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <iostream>
#include <stdexcept>

namespace lesson {
namespace {

// An axis runs from one power of two to another.
struct Axis {
  double first_pixel;
  double last_pixel;
  int least_power = 1000;
  int most_power = -1000;

  void cover(double value) {
    least_power = std::min(least_power, static_cast<int>(std::floor(std::log2(value))));
    most_power =
        std::max({most_power, least_power + 1, static_cast<int>(std::ceil(std::log2(value)))});
  }

  double pixel(double value) const {
    const double part = (std::log2(value) - least_power) / (most_power - least_power);
    return first_pixel + part * (last_pixel - first_pixel);
  }
};

template <class Words>
void write(std::ostream& svg, double x, double y, const std::string& style, const Words& words) {
  svg << "<text x='" << x << "' y='" << y << "' " << style << '>' << words << "</text>\n";
}

void draw_rulers(std::ostream& svg, const Axis& x, const Axis& y) {
  for (int power = x.least_power; power <= x.most_power; ++power) {
    const double pixel = x.pixel(std::exp2(power));
    svg << "<path stroke='#ddd' d='M" << pixel << ' ' << y.first_pixel << 'V' << y.last_pixel
        << "'/>\n";
    write(svg, pixel, y.first_pixel + 20, "text-anchor='middle'", std::exp2(power));
  }
  for (int power = y.least_power; power <= y.most_power; ++power) {
    const double pixel = y.pixel(std::exp2(power));
    svg << "<path stroke='#ddd' d='M" << x.first_pixel << ' ' << pixel << 'H' << x.last_pixel
        << "'/>\n";
    write(svg, x.first_pixel - 8, pixel + 5, "text-anchor='end'", std::exp2(power));
  }
}

void draw(std::ostream& svg, const Curve& curve, const std::string& colour, const Axis& x,
          const Axis& y) {
  svg << "<polyline fill='none' stroke-width='2' stroke='" << colour << "' stroke-dasharray='"
      << (curve.is_measured ? "none" : "6") << "' points='";
  for (const Mark mark : curve.marks) svg << x.pixel(mark.x) << ',' << y.pixel(mark.y) << ' ';
  svg << "'/>\n";
  if (!curve.is_measured) return;
  for (const Mark mark : curve.marks) {
    svg << "<circle r='4' fill='" << colour << "' cx='" << x.pixel(mark.x) << "' cy='"
        << y.pixel(mark.y) << "'/>\n";
  }
}

}  // namespace

void save_plot(const std::string& path, const std::string& x_title, const std::string& y_title,
               const std::vector<Curve>& curves) {
  Axis x{70, 560};
  Axis y{380, 40};
  for (const Curve& curve : curves) {
    for (const Mark mark : curve.marks) {
      x.cover(mark.x);
      y.cover(mark.y);
    }
  }

  std::ofstream svg(path);
  svg << "<svg xmlns='http://www.w3.org/2000/svg' width='780' height='440' font-size='14' "
         "font-family='sans-serif'>\n<rect width='100%' height='100%' fill='white'/>\n";
  draw_rulers(svg, x, y);
  write(svg, 315, 428, "text-anchor='middle'", x_title);
  write(svg, 20, 22, "", y_title);
  constexpr std::array colours{"#555", "#b8437a", "#2a7ab0"};
  for (std::size_t number = 0; number < curves.size(); ++number) {
    const std::string colour = colours[number % colours.size()];
    draw(svg, curves[number], colour, x, y);
    write(svg, 580, 50 + 22.0 * number, "fill='" + colour + "'", curves[number].name);
  }
  if (!(svg << "</svg>\n").flush()) throw std::runtime_error("cannot write " + path);
  std::cout << "wrote " << path << '\n';
}

}  // namespace lesson
