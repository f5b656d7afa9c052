// The built-in scene of pskel-heat, as a functor for `generate`.
#pragma once

#include <algorithm>
#include <cmath>
#include <pskel/containers/args.hpp>

#include "support/size.hpp"

namespace heat {

// Hot balls in a body at room temperature, set on its middle plane like a sunflower's seeds. The
// small ones fade first. A plate or a rod is a cut through them.
class Sunflower {
 public:
  explicit Sunflower(app::Size size)
      : size_(size), reach_(std::hypot(size.width, size.height) / 2), seeds_(count) {
    constexpr double golden_angle = 2.399963;
    for (int index = 0; index < count; ++index) {
      const double out = std::sqrt((index + 0.5) / count);
      seeds_(index) = {out * std::cos(index * golden_angle), out * std::sin(index * golden_angle),
                       radius_at(out)};
    }
  }

  PSKEL_FN float operator()(int x, int y = 0, int z = 0) const {
    const double across = (x - (size_.width - 1) / 2.0) / reach_;
    const double down = (y - (size_.height - 1) / 2.0) / reach_;
    const double deep = (z - (size_.depth - 1) / 2.0) / reach_;

    // The seeds are numbered outwards, so few of them can be near.
    const double out = std::sqrt(square(across) + square(down));
    const double near = 1.1 * radius_at(out);
    const int first = static_cast<int>(count * square(std::max(out - near, 0.0)) - 0.5);
    for (int index = first; index < count && index < count * square(out + near); ++index) {
      const Seed seed = seeds_(index);
      if (square(across - seed.x) + square(down - seed.y) + square(deep) <= square(seed.radius))
        return 500;
    }
    return 20;
  }

 private:
  static constexpr int count = 130;

  // In units of `reach_`, from the centre.
  struct Seed {
    double x;
    double y;
    double radius;
  };

  PSKEL_FN static double square(double number) { return number * number; }
  PSKEL_FN static double radius_at(double out) { return 0.068 * (1 - 0.8 * out); }

  app::Size size_;
  double reach_;
  pskel::Args<Seed> seeds_;
};

}  // namespace heat
