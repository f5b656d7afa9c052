// Moisture that wind carries, and that rains out, written for the original PSkel. cloud_twin.cpp is
// the same in the new interface.
#include "PSkel.h"
#include "classic/example.hpp"
#include "hr_time.h"

using namespace PSkel;

struct Cloud {
  Array2D<float> wind_x;
  Array2D<float> wind_y;
  Args<float> saturation;
  float rain = 0.002F;

  explicit Cloud(int side) {
    new (&wind_x) Array2D<float>(side, side);
    new (&wind_y) Array2D<float>(side, side);
    new (&saturation) Args<float>(side);
  }
};

namespace PSkel {

// Each wind brings moisture from the side that it blows from.
__parallel__ void stencilKernel(Array2D<float>& input, Array2D<float>& output,
                                Mask2D<float>& /*mask*/, Cloud& cloud, size_t row, size_t column) {
  const float here = input(row, column);
  const float east = cloud.wind_x(row, column);
  const float south = cloud.wind_y(row, column);
  const float across = max(east, 0.0F) * (input(row, column - 1) - here) -
                       min(east, 0.0F) * (input(row, column + 1) - here);
  const float down = max(south, 0.0F) * (input(row - 1, column) - here) -
                     min(south, 0.0F) * (input(row + 1, column) - here);
  output(row, column) = here + across + down - cloud.rain * max(here - cloud.saturation(row), 0.0F);
}

}  // namespace PSkel

int main(int argc, char** argv) {
  return example::run(argc, argv, {512, 1501}, [](example::Setup setup) {
    const int side = setup.side;
    Array2D<float> input(side, side);
    Array2D<float> output(side, side);
    Cloud cloud(side);
    for (int row = 0; row < side; ++row) {
      cloud.saturation(row) = example::saturation(row, side);
      for (int column = 0; column < side; ++column) {
        input(row, column) = example::first_moisture(column, side);
        cloud.wind_x(row, column) = example::whirl(column, row, side);
        cloud.wind_y(row, column) = -example::whirl(row, column, side);
      }
    }
    output.hostMemCopy(input);  // No step writes the outer ring.

    hr_timer_t timer;
    hrt_start(&timer);
    if (setup.on_gpu) {
      cloud.wind_x.deviceAlloc();
      cloud.wind_x.copyToDevice();
      cloud.wind_y.deviceAlloc();
      cloud.wind_y.copyToDevice();
    }
    const Mask2D<float> mask(0, 0, 1);  // It only gives the range.
    Stencil2D<Array2D<float>, Mask2D<float>, Cloud> sky(input, output, mask, cloud);
    setup.on_gpu ? sky.runIterativeGPU(setup.steps) : sky.runIterativeCPU(setup.steps);
    hrt_stop(&timer);
    example::finish("cloud.pgm", setup, hrt_elapsed_time(&timer),
                    [&](int x, int y) { return output(y, x); });
  });
}
