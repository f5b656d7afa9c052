// Young's model of an animal's coat, written for the original PSkel. fur_twin.cpp is the same in
// the new interface.
#include "PSkel.h"
#include "classic/example.hpp"
#include "hr_time.h"

using namespace PSkel;

namespace PSkel {

__parallel__ void stencilKernel(Array2D<int>& input, Array2D<int>& output, Mask2D<int>& mask,
                                Args<int>& thresholds, size_t row, size_t column) {
  int signal = -thresholds(column);
  for (size_t k = 0; k < mask.size; ++k)
    signal += mask.getWeight(k) * mask.get(k, input, row, column);
  output(row, column) = signal == 0 ? input(row, column) : signal > 0;
}

}  // namespace PSkel

int main(int argc, char** argv) {
  return example::run(argc, argv, {512, 21}, [](example::Setup setup) {
    const int side = setup.side;
    Array2D<int> input(side, side);
    Array2D<int> output(side, side);
    Args<int> thresholds(side);
    for (int column = 0; column < side; ++column)
      thresholds(column) = example::fur_threshold(column, side);
    for (int row = 0; row < side; ++row) {
      for (int column = 0; column < side; ++column)
        input(row, column) = example::first_fur(column, row);
    }
    output.hostMemCopy(input);  // No step writes the outer ring.

    Mask2D<int> mask(49);  // The cells within the range.
    int entry = 0;
    for (int row = -example::fur_range; row <= example::fur_range; ++row) {
      for (int column = -example::fur_range; column <= example::fur_range; ++column) {
        const int weight = example::fur_weight(column, row);
        if (weight != 0) mask.set(entry++, row, column, weight);
      }
    }

    Stencil2D<Array2D<int>, Mask2D<int>, Args<int>> fur(input, output, mask, thresholds);
    hr_timer_t timer;
    hrt_start(&timer);
    setup.on_gpu ? fur.runIterativeGPU(setup.steps) : fur.runIterativeCPU(setup.steps);
    hrt_stop(&timer);
    example::finish("fur.pgm", setup, hrt_elapsed_time(&timer),
                    [&](int x, int y) { return output(y, x); });
  });
}
