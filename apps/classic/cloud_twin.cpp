// cloud.cpp, in the new interface. The winds are fields.
#include <chrono>
#include <pskel/pskel.hpp>

#include "classic/example.hpp"

namespace {

using Cells = pskel::Neighbours<float, 2>;

struct Drift {
  pskel::Args<float> saturation;
  float rain = 0.002F;

  PSKEL_FN float operator()(Cells u, Cells wind_x, Cells wind_y) const {
    using std::max, std::min;
    const float here = u(0, 0);
    const float east = wind_x(0, 0);
    const float south = wind_y(0, 0);
    const float across = max(east, 0.0F) * (u(-1, 0) - here) - min(east, 0.0F) * (u(1, 0) - here);
    const float down = max(south, 0.0F) * (u(0, -1) - here) - min(south, 0.0F) * (u(0, 1) - here);
    return here + across + down - rain * max(here - saturation(u.y()), 0.0F);
  }
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, {512, 1501}, [](example::Setup setup) {
    const int side = setup.side;
    pskel::Array<float, 2> moisture(side, side);
    pskel::Array<float, 2> wind_x(side, side);
    pskel::Array<float, 2> wind_y(side, side);
    const pskel::Args<float> saturation(side);
    for (int y = 0; y < side; ++y) {
      saturation(y) = example::saturation(y, side);
      for (int x = 0; x < side; ++x) {
        moisture(x, y) = example::first_moisture(x, side);
        wind_x(x, y) = example::whirl(x, y, side);
        wind_y(x, y) = -example::whirl(y, x, side);
      }
    }

    const pskel::Stencil sky(pskel::star<2, 1>, pskel::edge::fixed, Drift{saturation}, wind_x,
                             wind_y);
    const pskel::RunOptions options{setup.on_gpu ? pskel::Device::cuda : pskel::Device::openmp};
    std::cout << sky.plan(moisture, setup.steps, options) << '\n';
    const auto start = std::chrono::steady_clock::now();
    sky.run(moisture, setup.steps, options);
    moisture.data();  // The classic run brings its result home too.
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    example::finish("cloud-twin.pgm", setup, time.count(), moisture);
  });
}
