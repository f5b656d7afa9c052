// Draws curves on logarithmic axes, as an SVG file that any browser shows.
#pragma once

#include <string>
#include <vector>

namespace lesson {

// Both are above 0.
struct Mark {
  double x;
  double y;
};

struct Curve {
  std::string name;
  std::vector<Mark> marks;
  bool is_measured = true;  // A model is drawn dashed, and with no dots.
};

// The texts must be free of <, > and &.
void save_plot(const std::string& path, const std::string& x_title, const std::string& y_title,
               const std::vector<Curve>& curves);

}  // namespace lesson
